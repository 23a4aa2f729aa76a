"""Writes tables and plots into docs/papers.md and docs/figures."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from polyseme.extras import require

DOCS = Path(__file__).parents[2] / "docs"


def write_table(name: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Replaces the CSV file that the page links to, or else its `<!-- name -->` section."""
    cells = [[_cell(value) for value in row] for row in rows]
    table = "".join(f"| {' | '.join(line)} |\n" for line in [header, ["---"] * len(header), *cells])
    print(f"{name}\n{table}", flush=True)
    page, linked = DOCS / "papers.md", f"figures/{name.replace('/', '-')}.csv"
    if f"({linked})" in page.read_text("utf-8"):
        with (DOCS / linked).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, lineterminator="\n").writerows([header, *cells])
        return
    text, found = re.subn(
        rf"(?s)(<!-- {name} -->\n).*?(<!-- end -->)",
        lambda markers: f"{markers[1]}\n{table}\n{markers[2]}",
        page.read_text("utf-8"),
    )
    if found != 1:
        raise LookupError(f"{page} must have one marker for {name}, or a link to {linked}")
    page.write_text(text, "utf-8")


@contextmanager
def figure(name: str, panels: int) -> Iterator[np.ndarray]:
    """Axes side by side, which are then saved as docs/figures/`name`.png."""
    size = 2.2 + 2 * panels + 2 * (panels < 3), 3
    drawing = require("matplotlib.figure", "plots").Figure(size, layout="constrained")
    axes = drawing.subplots(1, panels, sharey=True, squeeze=False)[0]
    for each in axes:
        each.spines[["top", "right"]].set_visible(False)
    yield axes
    if (legend := axes[0].get_legend_handles_labels())[0]:
        drawing.legend(*legend, loc="outside lower center", ncols=5, frameon=False)
    drawing.savefig(DOCS / f"figures/{name}.png", dpi=90)


def _cell(value: object) -> str:
    return "" if value is None else f"{value:.1f}" if isinstance(value, float) else str(value)
