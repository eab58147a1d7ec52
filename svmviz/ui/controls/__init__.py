"""Fields, buttons and their look."""
