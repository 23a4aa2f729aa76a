"""A tagger of the user's senses: fitting it, saving it and opening it."""

import json
import zlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache, partial
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from polyseme.embedded import EMBEDDED
from polyseme.errors import ModelError
from polyseme.inventory.vocabulary import TaughtWord, Vocabulary
from polyseme.language import Language, open_language
from polyseme.lazy import Lazy
from polyseme.learning.feedback import Feedback, Suspect, review
from polyseme.learning.fitting import fit_words
from polyseme.learning.learners import changed, learner_class
from polyseme.learning.lessons import Lesson, Snippet
from polyseme.learning.weighting import Weighting, weigh
from polyseme.methods.learned import LearnedMethod
from polyseme.methods.learner import Learner, State
from polyseme.methods.protocol import Method
from polyseme.methods.vote import Vote
from polyseme.model import Model
from polyseme.spotting.taught import TaughtSpotter
from polyseme.store import Arrays, write_folder
from polyseme.tagger import Tagger

# Raise this when a learner's states change their meaning, so that saved models refit themselves.
_STATES = 1

Fitted = tuple[Mapping[str, State], Weighting, Feedback]
"""One word's state for each method, and what was made of them."""


class Contents(NamedTuple):
    """What a model folder holds."""

    lessons: list[Lesson]
    learners: list[Learner]
    language: Language
    fitted: Sequence[Fitted] | None
    """None if it was fitted with other embedded data, and so must be fitted again."""
    manifest: dict[str, Any]
    arrays: Arrays


class LearnedTagger(Tagger):
    """What `learn` returns, and `load` for a model folder."""

    def __init__(
        self,
        lessons: Sequence[Lesson],
        learners: Sequence[Learner],
        language: Language,
        fitted: Sequence[Fitted],
        workers: int | None = None,
    ) -> None:
        self._lessons, self._learners = lessons, learners
        self._states = [states for states, _, _ in fitted]
        self._weightings = [weighting for _, weighting, _ in fitted]
        self.feedback = [feedback for _, _, feedback in fitted]
        """For each word, its cross-validated accuracy and what would improve it."""
        vocabulary = Vocabulary([lesson.taught for lesson in lessons], language)
        senses = list(map(vocabulary.senses_of, range(len(lessons))))
        words = {own.start: states for own, states in zip(senses, self._states, strict=True)}

        def states(method: str) -> Mapping[int, State]:
            return Lazy(words, lambda first: words[first][method])

        methods = [self._method(learner, states(learner.name), language) for learner in learners]
        sizes = list(map(len, senses))
        weights, doubts = (
            {name: np.repeat([word[name] for word in part], sizes, axis=0) for name in part[0]}
            for part in zip(*self._weightings, strict=True)
        )
        model = Model(
            language, vocabulary, TaughtSpotter(vocabulary), methods, Vote(weights, doubts)
        )
        super().__init__(model, workers)

    @classmethod
    def fit(
        cls,
        lessons: Sequence[Lesson],
        learners: Sequence[Learner],
        language: Language,
        workers: int | None = None,
    ) -> Self:
        from threadpoolctl import threadpool_limits

        # The matrices are small, and idle BLAS threads would spin on the encoder's cores.
        with threadpool_limits(1, "blas"):
            states, trials = zip(*fit_words(lessons, learners, language, workers), strict=True)
        weightings = weigh(lessons, trials, learners, language)
        feedback = map(review, lessons, trials, weightings)
        fitted = list(zip(states, weightings, feedback, strict=True))
        return cls(lessons, learners, language, fitted, workers)

    def save(self, folder: str | PathLike[str]) -> None:
        """The folder holds the examples and a sample of the corpus: sharing it shares them."""
        write_folder(Path(folder), *self._packed())

    @classmethod
    def restore(cls, saved: Contents, workers: int | None = None) -> Self:
        if saved.fitted is None:
            return cls.fit(saved.lessons, saved.learners, saved.language, workers)
        return cls(saved.lessons, saved.learners, saved.language, saved.fitted, workers)

    @staticmethod
    def _method(learner: Learner, states: Mapping[int, State], language: Language) -> Method:
        return LearnedMethod(learner, states)

    def _packed(self) -> tuple[dict[str, Any], State]:
        words = [
            {**lesson.taught._asdict(), "vote": weighting._asdict(), "feedback": feedback._asdict()}
            for lesson, weighting, feedback in zip(
                self._lessons, self._weightings, self.feedback, strict=True
            )
        ]
        manifest = {
            "language": self.language.code,
            "fitted_with": _fingerprints(),
            "methods": {learner.name: vars(learner.settings) for learner in self._learners},
            "words": words,
        }
        texts = [
            {k: vars(lesson)[k] for k in ("examples", "labels", "origins", "unlabelled")}
            for lesson in self._lessons
        ]
        arrays = {"lessons": np.frombuffer(json.dumps(texts).encode(), np.uint8)}
        for learner in self._learners:
            own = {"shared": learner.shared} | {
                str(i): s[learner.name] for i, s in enumerate(self._states)
            }
            for part, state in own.items():
                arrays |= {f"{learner.name}/{part}/{key}": array for key, array in state.items()}
        return manifest, arrays


def read_model(origin: Path | str, manifest: dict[str, Any], arrays: Arrays) -> Contents:
    keys = defaultdict(list)
    for name in arrays:
        *owner, key = name.split("/", 2)
        keys[tuple(owner)].append(key)

    def state(part: str, method: str) -> State:
        return {key: arrays[f"{method}/{part}/{key}"] for key in keys[method, part]}

    try:
        language = open_language(manifest["language"])
        words, texts = manifest["words"], json.loads(arrays["lessons"].tobytes())
        lessons = [_lesson(*pair) for pair in zip(words, texts, strict=True)]
        learners = [
            kind(changed(name, kind.presets["default"], settings), language, state("shared", name))
            for name, settings in manifest["methods"].items()
            for kind in [learner_class(name)]
        ]
    except (LookupError, TypeError, ValueError) as error:
        raise ModelError(f"{origin}: this model needs a newer Polyseme ({error})") from error
    if manifest["fitted_with"] != _fingerprints():
        return Contents(lessons, learners, language, None, manifest, arrays)
    fitted = [
        (
            Lazy(manifest["methods"], partial(state, str(i))),
            Weighting(**word["vote"]),
            Feedback(
                **word["feedback"]
                | {"suspects": [Suspect(*s) for s in word["feedback"]["suspects"]]}
            ),
        )
        for i, word in enumerate(words)
    ]
    return Contents(lessons, learners, language, fitted, manifest, arrays)


def _lesson(word: dict[str, Any], texts: dict[str, Any]) -> Lesson:
    taught = TaughtWord(*(word[name] for name in TaughtWord._fields))
    examples, unlabelled = ([Snippet(*s) for s in texts[k]] for k in ("examples", "unlabelled"))
    return Lesson(taught, examples, texts["labels"], texts["origins"], unlabelled)


@cache
def _fingerprints() -> dict[str, int]:
    """Names the embedded data that fitted states refer to."""
    parts = {
        "encoder": [EMBEDDED / "encoder/encoder.onnx"],
        "network": sorted(EMBEDDED.glob("network/**/*.np?")),
        "semantic-space": sorted(EMBEDDED.glob("semantic_space/**/*.np?")),
    }
    sums = {
        name: zlib.crc32(b"".join(map(Path.read_bytes, files))) for name, files in parts.items()
    }
    return {"states": _STATES, **sums}
