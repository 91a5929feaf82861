"""Methods that combine the views' spectral embeddings."""
