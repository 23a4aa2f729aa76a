"""Ways to score candidate senses, and the vote that combines them."""
