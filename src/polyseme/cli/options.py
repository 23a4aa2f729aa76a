"""Options that several commands share."""

from typing import Annotated

import typer

LanguageCode = Annotated[
    str, typer.Option("--language", metavar="CODE", help="Such as en, zh, es or de.")
]
EncoderName = Annotated[
    str | None,
    typer.Option(
        "--encoder",
        metavar="NAME_OR_DIR",
        help="A Hugging Face encoder, in place of the embedded English one.",
    ),
]
