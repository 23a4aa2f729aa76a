"""A labelled example of one of the user's own senses."""

from typing import NamedTuple


class Example(NamedTuple):
    """`text` uses `word` in `sense`. With a `definition`, the text can be empty."""

    word: str
    sense: str
    text: str = ""
    start: int | None = None
    end: int | None = None
    """Where the word is; if not given, it is looked for, inflected or not."""
    definition: str | None = None
    origin: str | None = None
    """Such as `examples.csv:7`, for messages."""
