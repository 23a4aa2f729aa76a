"""Structured Semantic Space (Ji & Huang 1997), as Chai & Hsu describe it in sections 2.2 and 4."""

from polyseme.methods.semantic_space.learner import SemanticSpaceLearner
from polyseme.methods.semantic_space.settings import Settings

__all__ = ["SemanticSpaceLearner", "Settings"]
