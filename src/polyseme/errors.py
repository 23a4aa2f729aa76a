"""The errors that Polyseme raises for causes a user can fix."""

from typing import Self


class PolysemeError(Exception):
    """The base of Polyseme's errors. The message names the cause."""


class InputError(PolysemeError, ValueError):
    """A document, target or file is malformed."""

    @classmethod
    def listing(cls, problems: list[str], shown: int) -> Self:
        """One error for several problems, a line each."""
        more = len(problems) - shown
        return cls("\n".join(problems[:shown] + [f"and {more:,} more"] * (more > 0)))


class LanguageWarning(UserWarning):
    """Some text was left untagged, because it is not in the model's language."""


class ModelError(PolysemeError):
    """A model cannot be opened, or cannot be saved where it was asked to be."""
