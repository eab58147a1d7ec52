"""The window around the canvas: its commands, bars and files."""
