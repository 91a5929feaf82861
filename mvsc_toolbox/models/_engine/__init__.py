"""The solver's private part: the steps of a pass, on factored views."""
