"""The papers' figures, each drawn on a given Axes."""
