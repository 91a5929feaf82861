"""The entry point of ``mvsc``."""
