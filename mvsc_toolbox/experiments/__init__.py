"""Comparison grids, tables and the papers' reproductions."""
