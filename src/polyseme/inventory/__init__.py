"""The senses that a model chooses among."""
