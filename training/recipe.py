"""A recipe: the inputs and settings of each stage, read from TOML."""

import os
import tomllib
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, get_args, get_origin

from polyseme.errors import InputError


@dataclass(frozen=True)
class Prepare:
    wordnet: str
    """WordNet 3.0's folder, unpatched, as NLTK has it."""
    tagged: list[str] = field(default_factory=list)
    """Sense-tagged text: Raganato sets, or JSON Lines whose targets have a `sense`."""
    tagged_glosses: str | None = None
    """A folder of the Princeton Gloss Corpus's merged XML."""
    glosses: float = 1.0
    """The share of WordNet's definitions to use."""
    examples: float = 1.0
    """The share of its example sentences. Those of the words in `tagged` are always used."""
    corpora: str | None = None
    """NLTK's corpora, for the untagged text of `training.plain_text`."""
    plain: list[str] = field(default_factory=list)
    """More untagged files and folders."""
    plain_share: float = 1.0
    tests: list[str] = field(default_factory=list)
    """Files and folders whose wording must not be trained on."""


@dataclass(frozen=True)
class Teachers:
    models: list[str] = field(default_factory=list)
    """Hugging Face encoders to train as bi-encoders. With none, the starting student teaches."""
    steps: int = 6000
    tokens: int = 2400
    """In each step."""
    rate: float = 5e-5
    rare: float = 0.0
    """How far to lift rare senses, by adding this times the log of a sense's count in training."""


@dataclass(frozen=True)
class Distil:
    start: str = "embedded"
    """That, a `student.safetensors` file, or a Hugging Face BERT with MiniLM's vocabulary."""
    heads: list[int] = field(default_factory=list)
    neurons: list[int] = field(default_factory=list)
    """With `heads`, what to prune each layer to. Function words then skip its neurons."""
    prune_at: int = 0
    """The steps that the whole student trains for first."""
    sample: int = 50_000
    """The tokens that pruning looks at."""
    steps: int = 1000
    tokens: int = 1200
    rate: float = 1e-4
    embeddings: bool = False
    """Whether to train the word pieces' embeddings."""
    gold: float = 1.0
    """The weight of the tags, beside the teachers."""
    spliced: float = 0.0
    """The share of short windows that are joined to another with the same ambiguous word."""
    lowered: float = 0.0
    """The share of windows whose capitals are hidden."""

    def __post_init__(self) -> None:
        if len(self.heads) != len(self.neurons):
            raise ValueError("distil.heads and distil.neurons each need a number for every layer")


@dataclass(frozen=True)
class Heads:
    relations: float = 0.0
    """How far to move each sense's vector toward those of its WordNet relations."""
    uses: float = 0.3
    """How far to move it toward the mean of its tagged uses, for choosing among a word's senses."""
    semcor: str | None = None
    """What the spotter learns from. Without it, the embedded spotter serves."""
    masc: str | None = None
    """What the coarse groups learn from. Without it, the embedded groups serve."""


@dataclass(frozen=True)
class Calibrate:
    development: list[str] = field(default_factory=list)
    """Held-out tagged text, as in `prepare.tagged`. Without any, training's scale stays."""


@dataclass(frozen=True)
class Export:
    corpora: str | None = None
    """For `--install`: rebuilds the default network and semantic space from NLTK's corpora."""
    masc: str | None = None
    """For `--install`: refits the vote on users' senses, and how `induce` counts senses."""


@dataclass(frozen=True)
class Recipe:
    seed: int
    prepare: Prepare
    teachers: Teachers
    distil: Distil
    heads: Heads
    calibrate: Calibrate
    export: Export


def read_recipe(path: Path) -> Recipe:
    try:
        given = tomllib.loads(path.read_text("utf-8-sig"))
        stages = {
            stage.name: _stage(stage.name, stage.type, given.pop(stage.name, {}))
            for stage in fields(Recipe)[1:]
        }
        _check(given, Recipe, "")
        return Recipe(**{"seed": 0} | given | stages)
    except (ValueError, TypeError) as error:
        raise InputError(f"{path}: {error}") from error


def _stage(name: str, kind: Any, given: Any) -> Any:
    if not isinstance(given, dict):
        raise ValueError(f"{name} must be a table: [{name}]")
    _check(given, kind, f"{name}.")
    return kind(**_expanded(given))


def _check(given: dict[str, Any], kind: Any, prefix: str) -> None:
    """A bad setting would otherwise show only in its stage, perhaps hours later."""
    types = {each.name: each.type for each in fields(kind)}
    for name, value in given.items():
        if name not in types:
            raise ValueError(f"{prefix}{name} is not a setting; choose from {', '.join(types)}")
        if not _fits(value, types[name]):
            wanted = types[name].__name__ if isinstance(types[name], type) else types[name]
            raise ValueError(f"{prefix}{name} takes {wanted}, unlike {value!r}")
        least = int(name in ("tokens", "heads", "neurons"))
        each = value if isinstance(value, list) else [value]
        if any(not isinstance(number, str) and not number >= least for number in each):
            raise ValueError(f"{prefix}{name} must be at least {least}")


def _fits(value: Any, kind: Any) -> bool:
    if get_origin(kind) is list:
        return isinstance(value, list) and all(_fits(each, *get_args(kind)) for each in value)
    return type(value) in ((int, float) if kind is float else get_args(kind) or (kind,))


def _expanded(value: Any) -> Any:
    """With environment variables such as $DATA replaced."""
    if isinstance(value, dict):
        return {key: _expanded(each) for key, each in value.items()}
    if isinstance(value, list):
        return list(map(_expanded, value))
    if isinstance(value, str) and value.startswith("$"):
        name, value = value.partition("/")[0], os.path.expandvars(value)
        if not value or value.startswith("$"):
            raise ValueError(f"set the environment variable {name[1:]}")
        if not Path(value).exists():
            raise ValueError(f"{value}: no such file or folder")
    return value
