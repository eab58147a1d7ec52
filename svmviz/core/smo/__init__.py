"""The textbook's SMO: the step, the rules that choose its pair, and its working."""
