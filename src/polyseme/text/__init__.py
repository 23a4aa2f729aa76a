"""Tokens, sentences and passages, with offsets into the text as it was given."""
