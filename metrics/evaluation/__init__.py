"""Predictions judged under settings. Nothing is computed until it is asked for."""

from .evaluation import Evaluation

__all__ = ["Evaluation"]
