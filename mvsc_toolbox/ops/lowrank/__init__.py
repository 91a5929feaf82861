"""Proximal maps and the steps of the self-representation and tensor solvers."""
