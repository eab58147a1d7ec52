"""What a model found, in the numbers and units of the user."""
