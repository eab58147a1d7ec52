"""One module for each panel, and for the larger parts of some."""
