"""Who a text is for. All that a travelling report must not hold is decided here, before any word is written."""

from ..expressions import Filter
from ..judging.evaluation import Evaluation
from ..judging.segments import Part
from ..reading import features
from ..stats.groups import FEWEST_ROWS


class Audience:
    """The analyst, who has the file anyway."""

    sees_rows = True

    def name(self, part: Part) -> str:
        return str(part.name)

    def filter(self, condition: Filter) -> str:
        return condition.text


class Readers(Audience):
    """Whoever is sent a report. They see no rows, and numbers in place of ids and of tiny groups."""

    sees_rows = False

    def __init__(self, evaluation: Evaluation) -> None:
        self._table, self._key = evaluation.predictions.table, evaluation.settings.id
        self._numbers: dict[str, dict[object, int]] = {}

    def _identifies(self, column: str) -> bool:
        return features.identifies(self._table, column, self._key)

    def name(self, part: Part) -> str:
        if not part.is_named or not (part.sample.cases < FEWEST_ROWS or self._identifies(part.column)):
            return str(part.name)
        numbers = self._numbers.setdefault(part.column, {})
        if not numbers and isinstance(part.name, str):  # by place in the column, so that every report agrees
            numbers |= {name: place for place, name in enumerate(self._table.categories(part.column).names, 1)}
        return f"#{numbers.setdefault(part.name, len(numbers) + 1)}"

    def filter(self, condition: Filter) -> str:
        column = self._table.find(condition.column, "where")
        return f"{column}{condition.sign}…" if self._identifies(column) else condition.text
