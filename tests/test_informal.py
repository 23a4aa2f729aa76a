"""Posts and chat. The expected senses are model-labelled."""

import pytest
from hypothesis import given
from hypothesis import strategies as st


@pytest.mark.parametrize(
    ("text", "tagged"),
    [
        ("Fish &amp; chips taste good &lt;3", "Fish chips taste good"),
        ("He bought salt&pepper; she bought bread.", "bought salt pepper bought bread"),
        ("We won&#39;t buy the car, it&#39;s&nbsp;old", "buy car old"),
        ('A good film.<br /><br /><a href="x">Watch</a> it.', "good film Watch"),
        ("Read invoice_final.pdf at apple.com or bbc.co.uk/news", "Read"),
        ("We ate cake :P and drank tea <3", "ate cake drank tea"),
        ("cant believe they wont sell it", "believe sell"),
        ("ill send u the file, lets eat", "send file eat"),
        ("u gotta see dis dog cos the dog sings", "see dog dog sings"),
        ("call me and ill send it", "call send"),
        ("We measured survivin and selectin in blood.", "measured blood"),
    ],
)
def test_markup_and_grammar_get_no_sense(tagger, text, tagged):
    assert [word.text for word in tagger.tag(text)] == tagged.split()


@pytest.mark.parametrize(
    ("text", "span", "sense"),
    [
        ("i loooove my dooooog", "dooooog", "dog%1:05:00::"),
        ("we are lookin for a new house", "lookin for", "look_for%2:35:00::"),
        ("We are lookin for a house.", "lookin for", "look_for%2:35:00::"),
        ("so many ppl at the party", "ppl", "people%1:14:00::"),
        ("The govt raised taxes.", "govt", "government%1:14:00::"),
        ("u r late", "r", "be%2:42:03::"),
        # These only look like chat.
        ("He rose early, as was his wont.", "wont", "wont%1:09:00::"),
        ("She was tired, ill and feverish.", "ill", "ill%3:00:01::"),
        ("Those who were poor and ill need help.", "ill", "ill%3:00:01::"),
        ("I do not want to think ill of him.", "ill", "ill%4:02:02::"),
        ("He opens the door and lets go of the rope.", "lets go of", "let_go_of%2:35:00::"),
        ("The ego, superego and id make up the mind.", "id", "id%1:09:00::"),
        ("Politicians and their cant make me sick.", "cant", "cant%1:10:01::"),
        ("The king died in 44 bc the year of the comet.", "bc", "bc%4:02:00::"),
        ("The driver made a u-turn.", "u-turn", "u-turn%1:04:00::"),
        ("We built a cabin in the woods.", "cabin", "cabin%1:06:02::"),
    ],
)
def test_chat_spellings(tagger, text, span, sense):
    found = {word.text: word for word in tagger.tag(text)}[span]
    assert found.sense == sense
    (asked,) = tagger.tag(text, [{"start": found.start, "end": found.end}])
    assert asked.sense == found.sense


PIECES = "u r cant ill im sooo lookin &amp; &#39; t <br> :D a.com - . dog <3".split()


@given(st.lists(st.lists(st.sampled_from([*PIECES, " ", " ", " "])).map("".join), max_size=30))
def test_offsets_hold_and_no_answer_depends_on_its_batch(tagger, texts):
    for text, words in zip(texts, tagger.pipe(texts), strict=True):
        assert all(word.text == text[word.start : word.end] for word in words)
        assert words == tagger.tag(text)
