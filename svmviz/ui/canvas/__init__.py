"""The main picture, and the mouse on it."""
