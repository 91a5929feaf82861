"""What every method shares: results, the registry, the iteration loop and validation."""
