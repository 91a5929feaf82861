"""Methods that learn from neighbour graphs."""
