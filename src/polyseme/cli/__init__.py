"""The `polyseme` command's process: its streams, its signals, and the one report of an error.

Nothing slow is imported here, so that Ctrl-C is answered from the start.
"""

import gc
import io
import os
import signal
import sys
import warnings
from contextlib import suppress
from threading import Timer
from typing import Any

from polyseme.errors import PolysemeError

_STOPS = [stop for stop in signal.Signals if stop.name in ("SIGINT", "SIGTERM", "SIGHUP")]


def app(*args: Any, **options: Any) -> None:
    """Runs a subcommand, with Typer's arguments, and leaves the process as it is."""
    from polyseme.cli import commands

    commands.app(*args, prog_name="polyseme", **options)


def main() -> None:
    received = _unwind_on_signals()
    gc.set_threshold(100_000)  # tagging makes no cycles, and fills caches that are slow to scan
    warnings.formatwarning = lambda message, *_: f"polyseme: warning: {message}\n"
    _prepare_streams()
    try:
        app()
    except BaseException as error:
        for stop in _STOPS:  # nothing is left to undo
            if callable(signal.getsignal(stop)):
                signal.signal(stop, signal.SIG_DFL)
        if isinstance(error, SystemExit) and not error.code:
            raise
        _abandon_output(hurried=bool(received))
        if received:  # whatever the error: an interrupted import can raise any
            sys.exit(128 + received[0])
        if isinstance(error, PolysemeError | OSError | MemoryError):
            sys.exit(f"polyseme: error: {_cause(error)}")
        raise


def _cause(error: Exception) -> str:
    if isinstance(error, OSError):
        place = f"{error.filename}: " if error.filename else ""
        return f"{place}{error.strerror or error}"
    return "out of memory" if isinstance(error, MemoryError) else str(error)


def _unwind_on_signals() -> list[int]:
    """Unwinding removes half-written files and ends workers. The list gets each signal."""
    received: list[int] = []

    def unwind(number: int, _: object) -> None:
        received.append(number)
        raise KeyboardInterrupt if number == signal.SIGINT else SystemExit(128 + number)

    def retry(lost: "sys.UnraisableHookArgs") -> None:
        """An exception cannot leave a finalizer, and every import runs one."""
        if received and not isinstance(lost.exc_value, Exception):
            Timer(0.01, signal.raise_signal, received[:1]).start()
        else:
            sys.__unraisablehook__(lost)

    sys.unraisablehook = retry
    for stop in _STOPS:
        if signal.getsignal(stop) is not signal.SIG_IGN:  # as under nohup
            signal.signal(stop, unwind)
    return received


def _prepare_streams() -> None:
    """Those that were closed, as by `>&-`, are None."""
    if sys.stdout is None:  # opened for reading, so that writing to it is an ordinary error
        sys.stdout = os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    if sys.stderr is None:
        sys.stderr = os.fdopen(os.open(os.devnull, os.O_WRONLY), "w")
    # Under PYTHONUNBUFFERED, a write that a full disk cuts short would pass for a success.
    if isinstance(sys.stdout.buffer, io.RawIOBase):
        sys.stdout = os.fdopen(1, "w", 1, sys.stdout.encoding, closefd=False)


def _abandon_output(hurried: bool) -> None:
    """After a failure, half-finished writers would each fail again as Python exits."""
    sys.unraisablehook = lambda _: None
    if not hurried or sys.stdout.seekable():  # a pipe would wait for a reader such as `less`
        with suppress(OSError):
            sys.stdout.flush()
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
