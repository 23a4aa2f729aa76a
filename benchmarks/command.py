"""Runs the `polyseme` command as a user would."""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

POLYSEME = str(Path(sys.executable).with_name("polyseme"))


def polyseme(*arguments: object, stdin: str = "") -> str:
    command = [POLYSEME, *map(str, arguments)]
    return subprocess.run(
        command, input=stdin, stdout=subprocess.PIPE, encoding="utf-8", check=True
    ).stdout


def tag(documents: list[dict[str, Any]], *options: object) -> list[list[dict[str, Any]]]:
    lines = "\n".join(map(json.dumps, documents))
    output = polyseme("tag", "--format=jsonl", *options, stdin=lines)
    return [json.loads(line)["words"] for line in output.splitlines()]
