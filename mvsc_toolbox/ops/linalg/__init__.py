"""Factorisations, eigensolvers and distances."""
