"""Chai & Hsu's tables and figures, and two of the experiments that they proposed."""

from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import zip_longest
from typing import Any, NamedTuple

import numpy as np
from scipy.stats import sem, spearmanr
from sklearn.metrics import roc_auc_score

from benchmarks.papers import published
from benchmarks.papers.corpora import Corpora
from benchmarks.papers.page import figure, write_table
from polyseme.evaluation.metrics import score
from polyseme.examples import Example
from polyseme.methods.word_space import WordSpaceLearner
from polyseme.uses import use_at

FOUR = list(published.COUNTS)
# Nouns that both corpora use often, paired by their frequency in Brown.
FURTHER = """state/people world/life house/day part/number government/fact president/night
business/head program/group case/point country/order power/family interest/area company/problem
service/law line/example week/history money/car information/period office/air street/department
""".split()
# Each test text, and the text that is trained on for it.
TRAINING = {"Journal": "Brown", "Brown": "Brown", "held-out": "rest"}
TITLES = {"Journal": "Journal", "Brown": "Brown, training text", "held-out": "Brown, held out"}
THRESHOLDS = np.arange(0, 0.75, 0.05)


class Outcome(NamedTuple):
    right: np.ndarray
    confidence: np.ndarray


class Space:
    """One pseudoword's clusters under the `paper` preset, found once and labelled in many ways."""

    def __init__(self, corpora: Corpora, name: str, train: str) -> None:
        self._language = corpora.language
        self._split = lambda test: corpora.split(name, train, test)
        examples = self._split("held-out" if train == "rest" else "Journal").examples
        self._studied = self._learner().study([use_at(e.text, e.start, e.end) for e in examples])
        self._examples = self._described(examples)
        self._tests = cache(
            lambda test: (
                self._examples if test == train else self._described(self._split(test).tests)
            )
        )
        self._fitted = cache(
            lambda drop: self._learner(drop=drop).fit(self._studied, *self._examples, ["", ""])
        )

    def outcome(self, test: str, drop: int = 0, **changes: Any) -> Outcome:
        rows, labels = self._tests(test)
        scores, confidence = self._learner(**changes).judge(self._fitted(drop), rows)
        return Outcome((scores.argmax(axis=1) == labels) & (confidence > 0), confidence)

    def dropping(self, test: str) -> list[float]:
        """Accuracy with none, one, two... clusters dropped."""
        drops = range(len(self._fitted(0)["kept"]))
        return [100 * self.outcome(test, drop).right.mean() for drop in drops]

    def _learner(self, **changes: Any) -> WordSpaceLearner:
        settings = replace(WordSpaceLearner.presets["paper"], **changes)
        return WordSpaceLearner(settings, self._language, {})

    def _described(self, examples: list[Example]) -> tuple[Any, np.ndarray]:
        rows = self._learner().describe(
            self._studied, [use_at(e.text, e.start, e.end) for e in examples]
        )
        return rows, np.array([int(example.sense) - 1 for example in examples])


space = cache(Space)


def counts(corpora: Corpora) -> None:
    def ours(name: str, test: str, part: str) -> str:
        split = corpora.split(name, TRAINING[test], test)
        found = Counter(example.sense for example in getattr(split, part))
        return " / ".join(str(found[sense]) for sense in split.senses)

    header = "Brown, paper", "Brown, ours", "of those, held out", "Journal, paper", "Journal, ours"
    rows = [
        (
            name,
            brown,
            ours(name, "Journal", "examples"),
            ours(name, "held-out", "tests"),
            journal,
            ours(name, "Journal", "tests"),
        )
        for name, (brown, journal) in published.COUNTS.items()
    ]
    write_table("counts", ["pseudoword", *header], rows)


def dropping(corpora: Corpora) -> None:
    """Tables 2 to 5."""
    header = "Journal, paper", "Journal, ours", "Brown, paper", "Brown, ours", "held out, ours"
    styles = "C0--", "C0-", "C1--", "C1-", "C2-"
    curves = {}
    with figure("dropping", 4) as axes:
        for name, panel in zip(FOUR, axes, strict=True):
            journal, brown, held_out = (
                space(corpora, name, train).dropping(test) for test, train in TRAINING.items()
            )
            curves[name] = published.JOURNAL[name], journal, published.BROWN[name], brown, held_out
            rows = [(drop, *row) for drop, row in enumerate(zip_longest(*curves[name]))]
            write_table(name, [f"{name}: clusters dropped", *header], rows)
            for curve, style, label in zip(curves[name], styles, header, strict=True):
                panel.plot(curve, style, label=label)
            panel.set(title=name, xlabel="clusters dropped")
            panel.locator_params("x", integer=True)
        axes[0].set_ylabel("precision, %")
    columns = list(zip(*curves.values(), strict=True))
    rows = [
        ("all clusters", *(np.mean([curve[0] for curve in each]) for each in columns)),
        ("best cut-off, in hindsight", *(np.mean(list(map(max, each))) for each in columns)),
        ("words that peak after a drop", *(sum(max(c) > c[0] for c in each) for each in columns)),
    ]
    write_table("dropping", ["over the four", *header], rows)


def similarity(corpora: Corpora) -> None:
    """Figures 1 and 2, and how well each confidence tells right answers from wrong ones."""
    with figure("similarity", 3) as axes:
        for (test, train), panel in zip(TRAINING.items(), axes, strict=True):
            outcomes = [space(corpora, name, train).outcome(test) for name in FOUR]
            for label, shift in ("right", -0.2), ("wrong", 0.2):
                cosines = [each[right == (label == "right")] for right, each in outcomes]
                means, errors = list(map(np.mean, cosines)), [1.96 * sem(c) for c in cosines]
                panel.bar(np.arange(4) + shift, means, 0.4, yerr=errors, label=label)
            panel.set_xticks(range(4), [name.replace("/", "/\n") for name in FOUR], fontsize=9)
            panel.set_title(TITLES[test])
        axes[0].set_ylabel("cosine with nearest cluster")

    def area(kind: str, test: str) -> str:
        spaces = (space(corpora, name, TRAINING[test]) for name in FOUR)
        return f"{np.mean([roc_auc_score(*s.outcome(test, confidence=kind)) for s in spaces]):.2f}"

    kinds = "similarity", "representativeness", "weight"
    rows = [(f"`{kind}`", *(area(kind, test) for test in TRAINING)) for kind in kinds]
    write_table("confidence", ["confidence", *TITLES.values()], rows)


def threshold(corpora: Corpora) -> None:
    """Precision against recall, with the four pseudowords' uses pooled."""
    columns = []
    with figure("threshold", 1) as (panel,):
        for test, train in TRAINING.items():
            spaces, scores = [space(corpora, name, train) for name in FOUR], []
            for least in THRESHOLDS:
                outcomes = [each.outcome(test, threshold=least) for each in spaces]
                right, confidence = map(np.concatenate, zip(*outcomes, strict=True))
                scores.append(score(right, confidence > 0))
            points = [(100 * s.recall, 100 * s.precision) for s in scores if s.recall > 0.02]
            panel.plot(*zip(*points, strict=True), ".-", label=TITLES[test])
            columns.append([f"{precision:.1f} / {recall:.1f}" for recall, precision in points])
        panel.set(xlabel="recall, %", ylabel="precision, %")
    rows = list(zip_longest((f"{least:.1f}" for least in THRESHOLDS), *columns))[::2]
    write_table("threshold", ["least `ln R`", *TITLES.values()], rows)


def cut_off(corpora: Corpora) -> None:
    """Whether the number of clusters that is best dropped in training is also best on new text."""
    spaces = [space(corpora, name, "rest") for name in FURTHER]
    chosen = [int(np.argmax(each.dropping("rest"))) for each in spaces]
    columns, rows = [], [[name, drop] for name, drop in zip(FURTHER, chosen, strict=True)]
    for test in "held-out", "Journal":
        curves = [each.dropping(test) for each in spaces]
        best = [int(np.argmax(curve)) for curve in curves]
        whole = np.array([curve[0] for curve in curves])
        cut = np.array([curve[drop] for curve, drop in zip(curves, chosen, strict=True)])
        gain, correlation = cut - whole, spearmanr(chosen, best)
        columns.append(
            {
                "all clusters": whole.mean(),
                "the training text's best cut-off": cut.mean(),
                "the test text's own best, in hindsight": np.mean(list(map(max, curves))),
                "gain from the training cut-off, with 95% interval": (
                    f"{gain.mean():+.1f} ± {1.96 * sem(gain):.1f}"
                ),
                "pseudowords better / same / worse": " / ".join(
                    str(np.sum(np.sign(gain) == sign)) for sign in (1, 0, -1)
                ),
                "rank correlation of the two best cut-offs": (
                    f"{correlation.statistic:.2f} (p = {correlation.pvalue:.2f})"
                ),
            }
        )
        for row, *cells in zip(rows, best, whole, cut, strict=True):
            row += cells
    summary = [(label, *(column[label] for column in columns)) for label in columns[0]]
    write_table("cut-off", ["over the twenty", TITLES["held-out"], "Journal"], summary)
    each = "best cut-off", "all clusters", "training cut-off"
    header = [f"{text}: {what}" for text in ("held out", "Journal") for what in each]
    write_table("twenty", ["pseudoword", "training: best cut-off", *header], rows)
