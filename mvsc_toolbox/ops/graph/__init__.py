"""Neighbour graphs, kernels and random walks, and the way from them to labels."""
