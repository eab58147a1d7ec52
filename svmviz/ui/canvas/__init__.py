"""The canvas, and the words and switches that stand with it."""
