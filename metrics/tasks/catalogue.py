"""Every task."""

from typing import Any

from .binary.task import BINARY
from .multiclass.task import MULTICLASS
from .multilabel.task import MULTILABEL
from .regression.task import REGRESSION
from .task import Task

_ALL: tuple[Task[Any, Any], ...] = (BINARY, MULTICLASS, MULTILABEL, REGRESSION)
TASKS: dict[str, Task[Any, Any]] = {task.key: task for task in _ALL}
