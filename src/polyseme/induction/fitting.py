"""Makes a method tag as the clusters lie."""

from collections.abc import Mapping, Sequence

import numpy as np

from polyseme.language import Language
from polyseme.learning.corpus import context
from polyseme.learning.feedback import Feedback
from polyseme.learning.fitting import Trial
from polyseme.learning.learned import Fitted
from polyseme.learning.lessons import Lesson
from polyseme.learning.weighting import weigh
from polyseme.methods.learned import LearnedMethod
from polyseme.methods.learner import Learner, Rows, State, learn_state
from polyseme.methods.protocol import Opinion
from polyseme.occurrences import Occurrences
from polyseme.uses import Use, use_at

# The method's weight in the vote. Cross-validation would learn only that clusters are easy to tell
# apart, so it was chosen on the true senses of CoarseWSD-20's training part and Senseval's words.
_WEIGHT = 0.3


def fit_clusters(
    lesson: Lesson, uses: Sequence[Use], learner: Learner, language: Language
) -> Fitted:
    from threadpoolctl import threadpool_limits

    count = len(lesson.taught.names)
    with threadpool_limits(1, "blas"):
        state = learn_state(learner, uses, np.array(lesson.labels), [""] * count)
    nothing = np.zeros(0, int)
    untried = Trial(nothing, nothing, {learner.name: Opinion(np.zeros((0, count)), nothing)})
    (weighting,) = weigh([lesson], [untried], [learner], language)
    return (
        {learner.name: state},
        weighting._replace(weights={learner.name: [_WEIGHT, 0.0]}),
        Feedback(lesson.taught.word, count, len(uses), 0, None, [], [], [], []),
    )


class ClusterMethod(LearnedMethod):
    """Gives a use the context that it would have had in the sample, and so the same sense."""

    def __init__(self, learner: Learner, states: Mapping[int, State], language: Language) -> None:
        super().__init__(learner, states)
        self._language = language

    def score(self, occurrences: Occurrences) -> Opinion:
        """Never abstains: with no evidence, or only one sense, the largest is the answer."""
        scores, confidence = super().score(occurrences)
        return Opinion(scores, confidence.clip(0.01))

    def _described(self, occurrences: Occurrences, i: int) -> tuple[State, Rows]:
        use = occurrences.uses[i]
        own = context(use.passage.text, use.start, use.end)
        if own.text != use.passage.text:
            use = use_at(*own, self._language.tokenize)
        alone = Occurrences([use], [occurrences.candidates[i]])
        return super()._described(alone, 0)
