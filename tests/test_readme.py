"""The examples in the README and the manual give the output that they show."""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"```(console|pycon)\n(.*?)```", re.DOTALL)


def sections():
    for page in PAGES:
        for section in re.split(r"^(?=## )", page.read_text("utf-8"), flags=re.MULTILINE):
            if blocks := BLOCK.findall(section):
                yield pytest.param(blocks, id=f"{page.stem} {section.splitlines()[0]}")


def without_confidences(text):
    """Their last digits differ between processors."""
    return re.sub(r"\b[01]\.\d+", "P", text)


def check_commands(run, block):
    for command, expected in re.findall(
        r"^\$ polyseme (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE
    ):
        result = run(*shlex.split(command))
        assert result.code == 0, result.err
        assert without_confidences(result.out) == without_confidences(expected)


def check_python(block):
    example = doctest.DocTestParser().get_doctest(block, {}, "example", None, 0)
    assert doctest.DocTestRunner().run(example) == (0, len(example.examples))


@pytest.mark.parametrize("blocks", list(sections()))
def test_section(blocks, run, tmp_path, monkeypatch):
    """Its blocks run in order and in one folder, as a reader would run them."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    for language, block in blocks:
        if language == "console":
            check_commands(run, block)
        else:
            check_python(block)
