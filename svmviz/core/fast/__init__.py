"""The quick way to the same optimum."""
