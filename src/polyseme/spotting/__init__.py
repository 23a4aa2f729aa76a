"""Decides which spans of raw text are words with a sense, and how to read them."""
