"""Numerical operators that the methods are built from."""
