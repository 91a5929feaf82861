"""Which of a file's arrays are the views and the labels."""
