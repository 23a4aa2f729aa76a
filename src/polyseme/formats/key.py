"""Writes the key format that the scorer of Raganato, Camacho-Collados & Navigli (2017) reads."""

from collections.abc import Iterator

from polyseme.results import Results, with_targets


def key_pieces(results: Results, first: int) -> Iterator[str]:
    """An id and a sense on each line. The scorer takes a missing line as an abstention."""
    for number, (document, words) in enumerate(results, first):
        for target, word in with_targets(document, words):
            if word.sense:
                name = (target and target.id) or f"d{number}.{word.start}-{word.end}"
                yield f"{'_'.join(name.split())} {'_'.join(word.sense.split())}\n"
