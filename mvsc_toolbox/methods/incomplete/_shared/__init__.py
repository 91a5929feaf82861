"""What several methods for incomplete views have in common."""
