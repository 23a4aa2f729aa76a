import numpy as np

from polyseme.methods.protocol import Opinion
from polyseme.methods.vote import Vote
from polyseme.occurrences import Groups


def test_methods_count_by_weight_and_confidence_and_can_abstain():
    groups = Groups([2, 2, 2])
    opinions = {
        "a": Opinion(np.log([3, 1, 3, 1, 3, 1]), np.array([1, 1, 0])),
        "b": Opinion(np.log([1, 2, 1, 2, 1, 2]), np.array([0.5, 0, 0])),
    }
    found = Vote({"a": (1, 0), "b": (1, 2)}).probabilities(opinions, np.arange(6), groups, groups)
    np.testing.assert_allclose(found, [3 / 7, 4 / 7, 3 / 4, 1 / 4, 1 / 2, 1 / 2])


def test_each_reading_is_normalised_apart():
    opinions = {"a": Opinion(np.log([1, 3, 9]), np.ones(1))}
    found = Vote({"a": (1, 0)}).probabilities(opinions, np.arange(3), Groups([3]), Groups([2, 1]))
    np.testing.assert_allclose(found, [1 / 4, 3 / 4, 1])
