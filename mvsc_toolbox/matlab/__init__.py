"""MATLAB's names, argument order and orientation, as thin adapters."""
