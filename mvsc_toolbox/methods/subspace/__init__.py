"""Self-representation and low-rank matrix methods."""
