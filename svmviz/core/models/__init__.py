"""What training gives: a model or a recorded run, and how well it predicts."""
