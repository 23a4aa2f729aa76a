"""Scores a model on labelled text."""
