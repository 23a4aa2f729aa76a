"""Makes a model of the user's own senses from a few examples."""
