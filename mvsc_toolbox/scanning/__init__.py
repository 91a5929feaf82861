"""Read MATLAB code without running it, and tell what a port of it needs."""
