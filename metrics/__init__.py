"""Is this model good enough to use?

`evaluate` judges a file, a frame or two arrays, `measure` gives every metric of two arrays, and each metric is
also a function under its key, as in `recall(actual, scores, threshold=0.3)`.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from .errors import InputError, Question

if TYPE_CHECKING:
    from .api import Result, evaluate
    from .arrays import measure

__all__ = ["InputError", "Question", "Result", "evaluate", "measure"]


def __getattr__(name: str) -> Any:
    """Imports on first use, so that starting the dashboard or printing help stays quick."""
    if name in ("Result", "evaluate"):
        return getattr(import_module(".api", __name__), name)
    if not name.startswith("_") and find_spec(f"{__name__}.{name}") is None:
        arrays = import_module(".arrays", __name__)
        if name == "measure" or name in arrays.KEYS:
            return arrays.measure if name == "measure" else arrays.function(name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, *import_module(".arrays", __name__).KEYS]
