"""Points with their labels: their limits, their folds and the samples."""
