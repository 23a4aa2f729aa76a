"""Model folders that earlier releases saved. They are never written again."""

from pathlib import Path

import polyseme

SAVED = Path(__file__).parent / "data/format-1"


def test_a_model_learned_with_the_first_encoder_opens_whole(tmp_path):
    tagger = polyseme.load(SAVED / "learned")
    assert [(each.word, each.examples) for each in tagger.feedback] == [("apple", 6), ("python", 6)]
    tagger.save(tmp_path)
    for each in tagger, polyseme.load(tmp_path):
        words = each.tag("Apple hired her to write Python.", explain=True)
        assert [word.sense for word in words] == ["company", "language"]
        assert len(words[0].votes) == 5
        words = each.tag("The python swallowed a ripe apple.")
        assert [word.sense for word in words] == ["snake", "fruit"]
