"""Tags shards into the bytes of an output format."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from itertools import groupby
from typing import Any

from polyseme.batch import snapshot
from polyseme.batch.sharding import Shard
from polyseme.deciding import Options
from polyseme.formats.writers import OutputFormat, encoded, render
from polyseme.learning.learned import LearnedTagger
from polyseme.results import Results
from polyseme.tagger import Tagger
from polyseme.workers import worker
from polyseme.workers.executor import Executor

# A worker's reply is held whole, at some 40 bytes for each character of text.
_LONGEST_FOR_A_PROCESS = 500_000
_LONGEST_FOR_A_CLUSTER = 5_000_000

Tagged = tuple[int, Iterable[bytes]]
"""A shard's number, and its bytes for `join`."""


class Tagging:
    """The work on a shard. Pickled, it takes its model along."""

    def __init__(self, tagger: Tagger, format: OutputFormat, options: Options) -> None:
        self._tagger, self._format, self._options = tagger, format, options
        tagger.stream([], **asdict(options))  # refuses coarse for a custom model before any output
        if isinstance(tagger, LearnedTagger):
            from threadpoolctl import threadpool_limits

            threadpool_limits(1, "blas")  # or a sum's last digit could depend on the cores

    def __call__(self, shard: Shard) -> Tagged:
        return shard.number, [render(self._format, self._results(shard), shard.first)]

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (snapshot.take(self._tagger), self._format, self._options)

    def run(self, shards: Iterable[Shard | None], executor: Executor) -> Iterator[Tagged]:
        """In order. A huge document is streamed from this process, on the tagger's threads."""
        longest = _LONGEST_FOR_A_CLUSTER if executor.remote else _LONGEST_FOR_A_PROCESS

        def is_huge(shard: Shard | None) -> bool:
            return shard is not None and len(shard.documents[0].text) > longest

        for huge, group in groupby(shards, is_huge):
            if huge:
                for shard in filter(None, group):
                    yield shard.number, encoded(self._format, self._results(shard), shard.first)
            else:
                yield from executor.map(self, group)

    def _results(self, shard: Shard) -> Results:
        return self._tagger.stream(shard.documents, **asdict(self._options))


def _restore(files: dict[str, bytes], format: OutputFormat, options: Options) -> Tagging:
    return Tagging(snapshot.restore(files, worker.threads.get()), format, options)
