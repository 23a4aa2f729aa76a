"""Finds the senses that a word has in a corpus, with no labels."""
