"""Judging a student's own SMO."""
