"""The ``mvsc`` command: argument parsing and printing."""
