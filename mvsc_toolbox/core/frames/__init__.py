"""From DataFrames to views: which column identifies samples, which holds labels, and matching."""
