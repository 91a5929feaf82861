"""What several anchor methods have in common."""
