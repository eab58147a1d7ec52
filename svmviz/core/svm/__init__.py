"""The problem: settings, kernels, and the dual programme that each type of SVM poses."""
