"""Decides which use a row teaches, when its text has the word more than once and no offsets."""

import numpy as np

from polyseme.learning.lessons import Lesson
from polyseme.methods.learner import Learner
from polyseme.uses import use_at


def settle(lesson: Lesson, learner: Learner) -> None:
    """Takes the use that is most like the sense's other examples and its definition.

    `lesson.other_uses` then holds only the rows whose uses seem to differ in sense.
    """
    if not lesson.other_uses:
        return
    clear = [i for i in range(len(lesson.examples)) if i not in lesson.other_uses]
    uses = [use_at(*lesson.examples[i]) for i in clear]
    state = learner.study(uses)
    labels = np.array(lesson.labels)[clear]
    state = learner.fit(state, learner.describe(state, uses), labels, lesson.descriptions())
    for i, others in list(lesson.other_uses.items()):
        rivals, sense = [lesson.examples[i], *others], lesson.labels[i]
        scores, _ = learner.judge(state, learner.describe(state, [use_at(*r) for r in rivals]))
        if len(set(scores.argmax(axis=1))) == 1:
            del lesson.other_uses[i]
            continue
        leads = scores[:, sense] - np.delete(scores, sense, axis=1).max(axis=1)
        lesson.examples[i] = rivals.pop(int(leads.argmax()))
        lesson.other_uses[i] = rivals
