"""The data that ships in the wheel, built by `training/`."""

from pathlib import Path

EMBEDDED = Path(__file__).parent
