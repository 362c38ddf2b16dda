"""Files and frames in, validated predictions out."""

from .dataset import Dataset
from .predictions import Predictions
from .source import Source

__all__ = ["Dataset", "Predictions", "Source"]
