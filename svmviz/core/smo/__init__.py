"""The textbook's SMO. Read `step`, then `rules`, then `recording`, which joins them in a loop."""
