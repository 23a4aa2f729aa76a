"""Optional dependencies."""

from importlib import import_module
from typing import Any

from polyseme.errors import PolysemeError


def require(module: str, extra: str) -> Any:
    """The module, or an error that says how to install it."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise PolysemeError(
            f'this needs {error.name}; in a clone of Polyseme, run: pip install ".[{extra}]"'
        ) from error
