"""Methods for views that lack some samples."""
