"""MAT-files."""
