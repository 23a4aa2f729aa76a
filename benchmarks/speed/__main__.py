"""`python -m benchmarks.speed DATA CORPORA [--peers PYTHON]` prints a row for each run."""

import json
import re
import shutil
import statistics
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from sklearn.metrics import adjusted_rand_score

from benchmarks.command import POLYSEME
from benchmarks.speed import inputs, programs
from benchmarks.speed.inputs import Gold, Pseudowords, Texts, write_lines
from benchmarks.speed.measuring import Cost, run, serve

_INTERFACES = "library", "command", "spacy", "server"
_PEERS = "lesk", "pywsd", "bert"
_PEER_WORDS = 10_000
_COLD_STARTS = 5

Score = Callable[[Gold, list[str | None]], str]


def accuracy(gold: Gold, answers: list[str | None]) -> str:
    right = (answer in senses for answer, senses in zip(answers, gold.values(), strict=True))
    return f"{100 * statistics.mean(right):.1f}"


def rand_index(gold: Gold, answers: list[str | None]) -> str:
    return f"{adjusted_rand_score(list(map(min, gold.values())), list(map(str, answers))):.2f}"


@dataclass
class Bench:
    folder: Path
    data: Path
    corpora: Path
    only: str
    peers: Path | None

    def sentence(self, times: int) -> None:
        job, texts = f"tag a sentence x{times}", Texts([inputs.SENTENCE] * times)
        for who in _INTERFACES + _PEERS * (times == 1):
            if self._wanted(job, who):
                costs = [self._tag(who, texts) for _ in range(_COLD_STARTS)]
                _show(job, who, sorted(costs, key=lambda cost: cost.seconds)[_COLD_STARTS // 2])

    def tag(self, job: str, texts: Texts, tools: tuple[str, ...], *model: Path) -> None:
        for who in filter(partial(self._wanted, job), tools):
            cost = self._tag(who, texts, *model)
            _show(job, who, cost, _count(texts), self._score(texts.gold, accuracy))

    def tag_beside_peers(self, job: str, texts: Texts, times: int) -> None:
        """The peers get the first words only, and their start-up is not counted."""
        self.tag(job, texts, _INTERFACES)
        sample, room = Texts([]), _PEER_WORDS
        for text in texts.texts:
            if pieces := re.findall(r"\S+\s*", text)[: max(room, 0)]:
                sample.texts.append("".join(pieces))
                room -= len(pieces)
        for who in filter(partial(self._wanted, job), _PEERS * (times == 1)):
            cost = self._tag(who, sample)
            cost.seconds -= self._tag(who, Texts([inputs.SENTENCE])).seconds
            _show(job, f"{who}, on a sample", cost, _count(sample))

    def custom_words(self, times: int) -> None:
        words = Pseudowords(self.corpora, inputs.CUSTOM_WORDS * times)
        name, tests = f"{inputs.CUSTOM_WORDS * times:,} custom words", words.tests()
        examples = write_lines(self.folder / "examples.jsonl", words.examples())
        model = self.folder / "model"
        self._make(f"learn {name}", ["learn", examples, model], ["learn", examples], tests)
        if model.exists():
            self.tag(f"tag with {name}", tests, _INTERFACES, model)
            self.tag(f"tag a sentence with {name}", Texts(tests.texts[:1]), ("command",), model)
        self.tag(f"learn and tag {name}", tests, ("bert_centroids",) * (times == 1), examples)

    def corpus(self, times: int) -> None:
        size, words = inputs.CORPUS_WORDS * times, Pseudowords(self.corpora, 3, 1000, tests=100)
        name, word = f"{size // 10**6}M words", next(iter(words.names.values()))
        examples = write_lines(self.folder / "examples.jsonl", words.examples())
        documents = ({"text": text} for text in words.corpus(size))
        corpus, model = write_lines(self.folder / "corpus.jsonl", documents), self.folder / "model"
        program = ["learn", examples, model, corpus]
        command = ["learn", examples, "--corpus", corpus]
        self._make(f"learn 3 words from {name}", program, command, words.tests())
        for label, each, tests in (
            ("a made-up word", word, words.tests(word)),
            (f'"{inputs.INDUCED}"', inputs.INDUCED, inputs.induced_word(self.data)),
        ):
            program, command = ["induce", each, corpus, model], ["induce", each, corpus]
            self._make(f"induce {label} in {name}", program, command, tests, rand_index)
        job = f'tag "{inputs.INDUCED}" in {name}'
        for who in filter(partial(self._wanted, job), ("command", "search") * model.exists()):
            cost = self._run(who, corpus, inputs.INDUCED if who == "search" else model)
            _show(job, who, cost, size)

    def _make(
        self, job: str, program: list, command: list, tests: Texts, score: Score = accuracy
    ) -> None:
        model = self.folder / "model"
        shutil.rmtree(model, ignore_errors=True)
        ways = {
            "library": [sys.executable, programs.__file__, *program],
            "command": [POLYSEME, *command, "-o", model],
        }
        for who in filter(partial(self._wanted, job), ways):
            shutil.rmtree(model, ignore_errors=True)
            cost = run(ways[who], self.folder / "out")
            self._tag("command", tests, model)
            _show(job, who, cost, score=self._score(tests.gold, score))

    def _wanted(self, job: str, who: str) -> bool:
        missing = who in ("lesk", "pywsd") and not self.peers
        return not missing and bool(re.search(self.only, f"{job}: {who}"))

    def _tag(self, who: str, texts: Texts, *model: Path) -> Cost:
        documents = write_lines(self.folder / "texts.jsonl", ({"text": t} for t in texts.texts))
        return self._run(who, documents, *model)

    def _run(self, who: str, documents: Path, *model: object) -> Cost:
        out, options = self.folder / "out", [f"--model={each}" for each in model]
        if who == "server":
            return serve(options, documents, out)
        if who == "command":
            return run([POLYSEME, "tag", documents, "--format=jsonl", *options], out)
        python = self.peers if who in ("lesk", "pywsd") else sys.executable
        command = [python, programs.__file__, who, documents, *model]
        return run(command, out, NLTK_DATA=str(self.corpora.parent))

    def _score(self, gold: Gold | None, score: Score) -> str:
        """Of the last run's output. A span that it did not find is a wrong answer."""
        if not gold:
            return ""
        lines = (self.folder / "out").read_bytes().splitlines()
        found = {
            (number, word["start"], word["end"]): word["sense"]
            for number, line in enumerate(lines)
            for word in json.loads(line)["words"]
        }
        return score(gold, list(map(found.get, gold)))


def _count(texts: Texts) -> int:
    return sum(len(text.split()) for text in texts.texts)


def _show(job: str, who: str, cost: Cost, words: int = 0, score: str = "") -> None:
    speed = f"{words / cost.seconds:,.0f}" if words else ""
    cells = job, who, f"{cost.seconds:.2f}", f"{cost.megabytes:,.0f}", speed, score
    print(f"| {' | '.join(cells)} |", flush=True)


def main(
    data: Path,
    corpora: Path,
    times: Annotated[list[int], typer.Option(help="Multiples of the usual size.")] = [1, 10],  # noqa: B006
    only: Annotated[str, typer.Option(help="A pattern for 'JOB: THROUGH'.")] = "",
    peers: Annotated[Path | None, typer.Option(help="A Python with NLTK and pywsd.")] = None,
) -> None:
    print("| job | through | seconds | peak MB | words a second | score |\n" + "|---" * 6 + "|")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), data, corpora, only, peers)
        bench.tag("tag ALL", inputs.all_words(data), _INTERFACES + _PEERS[:2])
        for each in times:
            bench.sentence(each)
            short = inputs.short_texts(corpora, each)
            bench.tag_beside_peers(f"tag {len(short.texts):,} short texts", short, each)
            bench.tag_beside_peers(f"tag a novel x{each}", inputs.novel(corpora, each), each)
            bench.custom_words(each)
            bench.corpus(each)


if __name__ == "__main__":
    typer.run(main)
