"""Methods that couple the views through a low-rank tensor."""
