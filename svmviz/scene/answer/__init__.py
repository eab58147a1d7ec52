"""An `Answer` in words, formulas and marks."""
