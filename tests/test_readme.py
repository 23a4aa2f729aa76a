"""The examples in the README and the manual give the output that they show."""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.fixture(autouse=True)
def examples(tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")


def blocks(language):
    pattern = re.compile(rf"```{language}\n(.*?)```", re.DOTALL)
    return [block for page in PAGES for block in pattern.findall(page.read_text("utf-8"))]


def without_confidences(text):
    """Their last digits differ between processors."""
    return re.sub(r"\b[01]\.\d+", "P", text)


@pytest.mark.parametrize("block", blocks("console"), ids=lambda block: block[2:30])
def test_commands(run, block):
    for command, expected in re.findall(
        r"^\$ polyseme (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE
    ):
        result = run(*shlex.split(command))
        assert result.code == 0, result.err
        assert without_confidences(result.out) == without_confidences(expected)


@pytest.mark.parametrize("block", blocks("pycon"), ids=lambda block: block[4:30])
def test_python(block, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    example = doctest.DocTestParser().get_doctest(block, {}, "example", None, 0)
    assert doctest.DocTestRunner().run(example) == (0, len(example.examples))
