"""The errors that Polyseme raises for causes a user can fix."""


class PolysemeError(Exception):
    """The base of Polyseme's errors. The message names the cause."""


class InputError(PolysemeError, ValueError):
    """A document, target or file is malformed."""


class ModelError(PolysemeError):
    """A model cannot be opened."""
