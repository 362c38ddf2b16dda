"""Who a text is for. All that a travelling report must not hold is decided here, before any word is written."""

from collections.abc import Sequence

from ..expressions import Filter
from ..judging.evaluation import Evaluation
from ..judging.segments import Part
from ..judging.trend import Period
from ..language import N_, gettext
from ..reading import features
from ..reading.features import Clause
from ..reading.tables import labels
from ..stats.groups import BLANK, FEWEST_ROWS


def _has_value(column: str, value: str) -> str:
    return gettext("{column} is {value}", column=column, value=value)


class Audience:
    """The analyst, who has the file anyway."""

    sees_rows = True

    def name(self, part: Part) -> str:
        return str(part.name)

    def place(self, part: Part) -> str:
        if not part.is_named:
            template = N_("{column} is blank") if part.name == BLANK else N_("{column} has a rare value")
            return gettext(template, column=part.column)
        return _has_value(part.column, self.name(part))

    def filter(self, condition: Filter) -> str:
        return condition.text

    def label(self, column: str, label: str) -> str:
        """One that a search found, and nobody chose to show."""
        return label

    def period(self, period: Period) -> bool:
        """Whether to show it."""
        return True

    def rule(self, clauses: Sequence[Clause]) -> str:
        first, *others = (
            gettext("{column} {sign} {cut:,.12g}", column=c.column, sign=">" if c.is_above else "≤", cut=c.cut)
            if c.label is None
            else _has_value(c.column, self.label(c.column, c.label))
            for c in clauses
        )
        return gettext("{first} and {second}", first=first, second=others[0]) if others else first


class Readers(Audience):
    """Whoever is sent a report. They see no rows, and numbers in place of ids and of tiny groups."""

    sees_rows = False

    def __init__(self, evaluation: Evaluation) -> None:
        self._table, self._key = evaluation.predictions.table, evaluation.settings.id
        self._chosen, self._classes = evaluation.segment_columns, evaluation.predictions.actual_columns.values()
        self._numbers: dict[str, dict[object, int]] = {}
        self._is_tiny, self._time = evaluation.sample.cases < FEWEST_ROWS, str(evaluation.predictions.time_column)
        self._is_counted = evaluation.predictions.count_column is not None
        self.named: dict[str, dict[str, None]] = {}
        """For each column, the values that have been let out."""

    def _let_out(self, column: str, value: str) -> str:
        self.named.setdefault(column, {})[value] = None
        return value

    def period(self, period: Period) -> bool:
        return period.rows >= FEWEST_ROWS and bool(self._let_out(self._time, period.start))

    def _identifies(self, column: str) -> bool:
        return features.identifies(self._table, column, self._key)

    def _number(self, column: str, value: object) -> str:
        numbers = self._numbers.setdefault(column, {})
        if not numbers and isinstance(value, str):  # by place in the column, so that every report agrees
            numbers |= {name: place for place, name in enumerate(self._table.categories(column).names, 1)}
        return f"#{numbers.setdefault(value, len(numbers) + 1)}"

    def name(self, part: Part) -> str:
        is_id = part.column not in self._classes and self._identifies(part.column)
        is_hidden = part.is_named and (part.sample.cases < FEWEST_ROWS or is_id)
        return self._number(part.column, part.name) if is_hidden else self._let_out(part.column, str(part.name))

    def label(self, column: str, label: str) -> str:
        is_safe = column in self._chosen or features.names_things(self._table, column)
        if is_safe and not self._identifies(column):
            return self._let_out(column, label)
        return gettext("{number} (name withheld)", number=self._number(column, label))

    def filter(self, condition: Filter) -> str:
        column = self._table.find(condition.column, "where")
        values = self._table.categories(column) if condition.sign == "=" else None
        key = labels.key(condition.value)
        is_rare = (
            values is not None and key in values.keys and (values.codes == values.keys.index(key)).sum() < FEWEST_ROWS
        )
        if self._identifies(column) or self._is_tiny or (is_rare and not self._is_counted):
            return f"{column}{condition.sign}…"
        self._let_out(column, condition.value)
        return condition.text
