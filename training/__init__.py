"""Builds the embedded model. Not part of the wheel; see docs/model-card.md."""
