"""The clustering methods, one per file; the registry finds them."""
