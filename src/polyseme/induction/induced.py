"""A tagger of induced senses: showing them, revising them and writing them out."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np

from polyseme.deciding import Options, answer
from polyseme.errors import InputError
from polyseme.files import check_output, replacing
from polyseme.formats.documents import AnyPath
from polyseme.formats.examples import Examples
from polyseme.formats.export import Record, write_examples
from polyseme.induction import excerpts
from polyseme.induction.clusters import Cluster, Survey, describe, rank_members
from polyseme.induction.fitting import ClusterMethod, fit_clusters
from polyseme.induction.naming import Labels, name_clusters, read_labels
from polyseme.induction.reading import (
    Occurrence,
    Progress,
    is_foreign,
    read_occurrences,
    sparing,
)
from polyseme.induction.report import Line, render
from polyseme.inventory.vocabulary import Vocabulary
from polyseme.language import Language
from polyseme.learning.corpus import Corpus
from polyseme.learning.learned import Contents, Fitted, LearnedTagger
from polyseme.learning.lessons import Lesson, Snippet, sense_id
from polyseme.methods.learner import Learner, State
from polyseme.methods.protocol import Method
from polyseme.parallel import ordered_map
from polyseme.results import Target
from polyseme.uses import Use, use_at

_COLUMNS = ["word", "sense", "text", "start", "end", "source", "offset"]


class InducedTagger(LearnedTagger):
    """What `induce` returns, and `load` for its folder. Revising one gives another."""

    def __init__(
        self,
        lesson: Lesson,
        learner: Learner,
        language: Language,
        survey: Survey,
        *,
        uses: Sequence[Use] = (),
        fitted: Fitted | None = None,
        workers: int | None = None,
    ) -> None:
        self._lesson, self._learner, self._survey = lesson, learner, survey
        self._uses_so_far = uses
        self._vocabulary = Vocabulary([lesson.taught], language)
        self._fitted = fitted or fit_clusters(lesson, self._uses, learner, language)
        super().__init__([lesson], [learner], language, [self._fitted], workers)
        self.word = lesson.taught.word
        self.occurrences = survey.total
        self.exact = survey.exact
        """Whether the clusters' shares are counted, and not estimated from a sample."""
        self.notes: list[str] = []
        """What `label` could not do as the examples asked."""

    @cached_property
    def clusters(self) -> list[Cluster]:
        """The senses, the commonest first."""
        return describe(
            self.word, self._lesson.taught.names, self._members, self._survey, self.language
        )

    @property
    def extent(self) -> str:
        """A sentence on how much was found, and from how much."""
        count = len(self._survey.counts)
        found = f"{count} sense{'s' * (count > 1)} in {self.occurrences:,} occurrences"
        return f"{found}." if self.exact else f"{found}; the shares are estimated from a sample."

    def rename(self, sense: str, name: str) -> Self:
        return self._regroup({self._number(sense): self._free(name, [sense])})

    def merge(self, *senses: str, name: str | None = None) -> Self:
        """Makes one sense of several, which takes the first one's name unless given another."""
        numbers = list(dict.fromkeys(map(self._number, senses)))
        if len(numbers) < 2:
            raise InputError("name at least two different senses to merge")
        first = self._lesson.taught.names[numbers[0]]
        merged = first if name is None else self._free(name, senses)
        return self._regroup(dict.fromkeys(numbers, merged))

    def label(self, examples: Examples | Labels) -> Self:
        """Names the clusters from examples, given as for `learn`.

        Clusters that get the same name are merged, and one that gets none keeps its own.
        """
        given = (
            examples if isinstance(examples, Labels) else read_labels(examples, self._vocabulary)
        )
        old = self._lesson.taught.names
        landed = [old.index(tag) if tag else None for tag, _ in map(self._decide, given.uses)]
        chosen = name_clusters(given, landed, self._members, self._learner)
        names = {i: given.names[sense] for i, sense in enumerate(chosen) if sense is not None}
        named = self._regroup(names, dict(zip(given.names, given.definitions, strict=True)))
        uses = Counter(names.values())
        named.notes = [
            *(f"{n} clusters were merged as {name!r}" for name, n in uses.items() if n > 1),
            *(f"no cluster fits the examples of {n!r}" for n in given.names if n not in uses),
            *(f"no example names {name!r}" for i, name in enumerate(old) if i not in names),
        ]
        return named

    def export(self, path: AnyPath) -> None:
        """Writes the sampled uses as an examples file: CSV, TSV, xlsx or JSON Lines."""
        check_output(Path(path), self._sources)
        _, names, definitions, _ = self._lesson.taught
        records = (
            self._record(excerpts.passage(self._uses[i]), name, self._occurrence(i))
            | {"definition": definition}
            for name, definition, rows in zip(names, definitions, self._ranked, strict=True)
            for i in rows
        )
        write_examples(Path(path), _COLUMNS + ["definition"] * any(definitions), records)

    def report(self, path: AnyPath) -> None:
        """Writes a web page with a map of the sampled uses, and a concordance for each sense."""
        check_output(Path(path), self._sources)
        lines = [
            [Line(i, excerpts.sentence(self._uses[i]), self._lesson.origins[i]) for i in rows]
            for rows in self._ranked
        ]
        page = render(
            self.word, self.extent, self.clusters, lines, self._survey.vectors, self.language
        )
        with replacing(Path(path)) as file:
            file.write(page.encode(errors="replace"))

    def assign(self, corpus: Corpus, path: AnyPath, *, progress: Progress = lambda _: None) -> Self:
        """Streams every occurrence in `corpus`, with its sense, to an examples file.

        Returns this model with that corpus's exact counts.
        """
        counts: Counter[str | None] = Counter()

        def tagged(make: Callable[[], Occurrence]) -> Record:
            occurrence = make()
            use = use_at(*occurrence.context, self.language.tokenize)
            sense, confidence = self._decide(use)
            record = self._record(excerpts.passage(use), sense, occurrence)
            return record | {"confidence": confidence}

        def records() -> Iterator[Record]:
            found = read_occurrences(sparing(corpus, Path(path)), self._vocabulary)
            for done, record in enumerate(ordered_map(tagged, found, self._workers), 1):
                counts[record["sense"]] += 1
                if not done % 100:
                    progress(f"Assigning senses: {done:,} of {max(self.occurrences, done):,}")
                yield record
            if not counts:
                raise InputError(f"{self.word!r} occurs 0 times in the corpus")

        write_examples(Path(path), [*_COLUMNS, "confidence"], records())
        sizes = [counts[name] for name in self._lesson.taught.names]
        survey = self._survey._replace(total=counts.total(), counts=sizes, exact=True)
        return self._revised(self._lesson, survey, self._fitted)

    @classmethod
    def restore(cls, saved: Contents, workers: int | None = None) -> Self:
        (lesson,), (learner,), language, fitted, manifest, arrays = saved
        offsets, vectors = arrays["survey/offsets"].tolist(), arrays["survey/vectors"]
        survey = Survey(**manifest["survey"], offsets=offsets, vectors=vectors)
        own = fitted[0] if fitted else None
        return cls(lesson, learner, language, survey, fitted=own, workers=workers)

    def _packed(self) -> tuple[dict[str, Any], State]:
        manifest, arrays = super()._packed()
        facts = self._survey._asdict()
        arrays |= {f"survey/{key}": np.array(facts.pop(key)) for key in ("offsets", "vectors")}
        return manifest | {"survey": facts}, arrays

    @staticmethod
    def _method(learner: Learner, states: Mapping[int, State], language: Language) -> Method:
        return ClusterMethod(learner, states, language)

    @property
    def _uses(self) -> Sequence[Use]:
        """Kept, and handed on to revisions, because they hold what the encoder made of them."""
        if not self._uses_so_far:
            tokenize = self._vocabulary.language.tokenize
            self._uses_so_far = [use_at(*each, tokenize) for each in self._lesson.examples]
        return self._uses_so_far

    @property
    def _sources(self) -> list[Path]:
        """The files that the sampled uses came from."""
        names = {re.sub(r"#\d+$", "", origin) for origin in self._lesson.origins}
        return sorted(map(Path, names))

    @cached_property
    def _ranked(self) -> list[list[int]]:
        return rank_members(self._lesson.labels, self._survey.vectors)

    @property
    def _members(self) -> list[list[Use]]:
        return [[self._uses[i] for i in rows] for rows in self._ranked]

    def _occurrence(self, i: int) -> Occurrence:
        return Occurrence(
            self._lesson.examples[i], self._lesson.origins[i], self._survey.offsets[i]
        )

    def _record(self, excerpt: Snippet, sense: str | None, at: Occurrence) -> Record:
        return dict(zip(_COLUMNS, [self.word, sense, *excerpt, at.source, at.offset], strict=True))

    def _decide(self, use: Use) -> tuple[str | None, float]:
        """The sense and confidence that `tag` would give, without reading the text again."""
        if is_foreign(use, self.language):
            return None, 0.0
        asked = [(use.passage, Target(use.start, use.end, self.word))]
        ((_, _, word),) = answer(self._model, asked, Options(0, 1, False))
        return word.sense and str(word.sense), word.confidence

    def _number(self, sense: str) -> int:
        names = self._lesson.taught.names
        for number, name in enumerate(names):
            if sense_id(name) == sense_id(sense):
                return number
        raise InputError(f"{self.word!r} has no sense {sense!r}; choose {', '.join(names)}")

    def _free(self, name: str, replaced: Sequence[str]) -> str:
        if not (name := " ".join(name.split())) or not name.isprintable():
            raise InputError(f"{name!r} cannot be the name of a sense")
        taken = set(map(sense_id, self._lesson.taught.names)) - set(map(sense_id, replaced))
        if sense_id(name) in taken:
            raise InputError(f"another sense is named {name!r}; to join them, merge them")
        return name

    def _regroup(
        self, renamed: Mapping[int, str], defined: Mapping[str, str | None] | None = None
    ) -> Self:
        """Renames senses by number. Those that then share a name become one."""
        taught = self._lesson.taught
        wanted = [renamed.get(i, name) for i, name in enumerate(taught.names)]
        sizes: Counter[str] = Counter()
        for name, count in zip(wanted, self._survey.counts, strict=True):
            sizes[name] += count
        merged = len(sizes) < len(wanted)
        names = [name for name, _ in sizes.most_common()] if merged else wanted
        pairs = [*zip(wanted, taught.definitions, strict=True), *(defined or {}).items()]
        definitions = {name: definition for name, definition in pairs if definition}
        lesson = replace(
            self._lesson,
            taught=taught._replace(names=names, definitions=list(map(definitions.get, names))),
            labels=[names.index(wanted[label]) for label in self._lesson.labels],
        )
        survey = self._survey._replace(counts=[sizes[name] for name in names])
        return self._revised(lesson, survey, None if merged else self._fitted)

    def _revised(self, lesson: Lesson, survey: Survey, fitted: Fitted | None) -> Self:
        return type(self)(
            lesson,
            self._learner,
            self.language,
            survey,
            uses=self._uses_so_far,
            fitted=fitted,
            workers=self._workers,
        )
