"""Tables with one row for each sample."""
