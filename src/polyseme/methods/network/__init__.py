"""Activation spread over a network of mutual information (Peng, Ito & Furugori)."""

from polyseme.methods.network.learner import NetworkLearner
from polyseme.methods.network.settings import Settings

__all__ = ["NetworkLearner", "Settings"]
