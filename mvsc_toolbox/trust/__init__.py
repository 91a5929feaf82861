"""How far a clustering can be trusted, measured without true labels."""
