"""The parameters of Semantic Space. docs/semantic-space.md explains each."""

from dataclasses import dataclass

from polyseme.errors import InputError

_CHOICES = {
    "clustering": ("tree", "ward", "mixture"),
    "vectors": ("boolean", "frequency", "fading"),
    "choice": ("nearest", "pooled"),
    "confidence": ("distance", "margin"),
}
_COUNTS = ("salience_window", "min_occurrences", "clusters", "window")


@dataclass(frozen=True)
class Settings:
    # Building the space
    salience_window: int = 15
    min_occurrences: int = 10
    clustering: str = "ward"
    clusters: int = 400
    background: bool = True
    # Reading a context
    window: int = 80
    ambiguous: bool = True
    vectors: str = "fading"
    rarity: bool = True
    # Choosing a sense
    threshold: float | None = None
    choice: str = "pooled"
    direct: float = 0.6
    unlabelled: float = 0.5
    confidence: str = "margin"

    def __post_init__(self) -> None:
        for name, choices in _CHOICES.items():
            if (value := getattr(self, name)) not in choices:
                raise InputError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
        for name in _COUNTS:
            if (value := getattr(self, name)) < 1:
                raise InputError(f"{name} must be at least 1, not {value}")
        for name in ("threshold", "direct", "unlabelled"):
            if not 0 <= (value := getattr(self, name) or 0) <= 1:
                raise InputError(f"{name} must be from 0 to 1, not {value}")


PRESETS = {
    "default": Settings(),
    "paper": Settings(
        salience_window=80,
        clustering="mixture",
        clusters=100,
        background=False,
        ambiguous=False,
        vectors="boolean",
        rarity=False,
        threshold=0.8,
        choice="nearest",
        direct=0.0,
        unlabelled=0.0,
        confidence="distance",
    ),
}
