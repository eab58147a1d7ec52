"""An experiment, the frames that show it, and ways to train it many times."""
