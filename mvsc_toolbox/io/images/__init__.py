"""Images, and the features that the papers take from them."""
