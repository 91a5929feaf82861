"""Methods whose cost is close to linear in the number of samples."""
