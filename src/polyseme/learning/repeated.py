"""Decides which use a row teaches, when its text has the word more than once and no offsets."""

import numpy as np

from polyseme.language import Language
from polyseme.learning.lessons import Lesson
from polyseme.methods.learner import Learner, learn_state
from polyseme.uses import Use, use_at


def settle(lesson: Lesson, uses: list[Use], learner: Learner, language: Language) -> None:
    """Takes the use that is most like the sense's other examples and its definition.

    `uses`, which start with the examples, are kept in step, so that none is encoded again.
    `lesson.other_uses` then holds only the rows whose uses seem to differ in sense.
    """
    if not lesson.other_uses:
        return
    clear = [i for i in range(len(lesson.examples)) if i not in lesson.other_uses]
    labels = np.array(lesson.labels)[clear]
    state = learn_state(learner, [uses[i] for i in clear], labels, lesson.descriptions())
    for i, others in list(lesson.other_uses.items()):
        rivals, sense = [lesson.examples[i], *others], lesson.labels[i]
        rival_uses = [uses[i], *(use_at(*other, language.tokenize) for other in others)]
        scores, _ = learner.judge(state, learner.describe(state, rival_uses))
        if len(set(scores.argmax(axis=1))) == 1:
            del lesson.other_uses[i]
            continue
        leads = scores[:, sense] - np.delete(scores, sense, axis=1).max(axis=1)
        best = int(leads.argmax())
        lesson.examples[i], uses[i] = rivals.pop(best), rival_uses[best]
        lesson.other_uses[i] = rivals
