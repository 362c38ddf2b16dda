"""Every choice that an analyst can make, declared once for Python, the command line, the page and TOML."""

import math
from collections.abc import Mapping
from typing import Annotated, Any, Literal, get_args

import msgspec
from msgspec import Meta

from .errors import InputError, Option
from .expressions import Expression, Filter, Goal, Margin, ModelThreshold, OutputMargin, Requirement, parse_number
from .language import N_, available, gettext

TaskKey = Literal["binary", "multiclass", "multilabel", "regression"]
Direction = Literal["higher", "lower"]
Names = tuple[str, ...]
TASK_OPTIONS = (
    "positive",
    "positive_name",
    "direction",
    "baseline_direction",
    "threshold",
    "model_thresholds",
    "equal_workload",
    "goal",
    "rate",
    "amount",
    "cost_miss",
    "cost_false_alarm",
    "cost_review",
    "tolerance",
    "tolerance_low",
    "output_tolerances",
    "lower",
    "upper",
    "level",
    "total_by",
    "features",
    "cost_high",
    "cost_low",
)
"""Those that only some tasks take."""
LAST_PERIOD = "last-period"
"""For `baseline`."""
ALL_COLUMNS = "all"
"""For `independent`."""
_KEYWORDS = frozenset((
    N_("binary"), N_("multiclass"), N_("multilabel"), N_("regression"), N_("higher"), N_("lower"), N_("point"),
    N_("comma"), N_("day-first"), N_("month-first"), N_("probability"), N_("confidence"), N_("raw"), N_("at-or-above"),
    N_("above"), N_("day"), N_("week"), N_("month"), N_("all"), N_("class"), N_("none"), N_("last-period"),
))  # fmt: skip


def worded(value: str) -> str:
    """An option's value for a reader. A column's name stays as it is."""
    return gettext(value) if value in _KEYWORDS else value


def _help(text: str) -> Meta:
    return Meta(description=text)


class Reading(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """How a file becomes predictions. Whatever is left out is guessed."""

    actual: Annotated[Names, _help("column of actual values; repeat for several regression outputs")] = ()
    predicted: Annotated[Names, _help("column of predictions; repeat for several models")] = ()
    baseline: Annotated[
        str | None, _help("the column, file or model in use today; or last-period, for the previous actual value")
    ] = None
    task: Annotated[TaskKey | None, _help("the kind of prediction")] = None
    positive: Annotated[str | None, _help("the class to detect")] = None
    scores: Annotated[
        Literal["probability", "confidence", "raw"] | None,
        _help("whether scores are chances of the positive class, confidence in the predicted class, or no chances"),
    ] = None
    direction: Annotated[Direction | None, _help("which end of the score means positive")] = None
    baseline_direction: Annotated[Direction | None, _help("the same for the baseline, if it differs")] = None
    lower: Annotated[str | None, _help("column with the low end of each prediction's range, or none")] = None
    upper: Annotated[str | None, _help("column with its high end")] = None
    level: Annotated[float | None, _help("share of the actual values that the range should hold, such as 80%")] = None
    total_by: Annotated[
        Names, _help("add up the values for each value of this column, or month or week; repeatable")
    ] = ()
    flagged_as: Annotated[
        str | None, _help("the predicted label that stands for the positive class, if it is spelled otherwise")
    ] = None
    weight: Annotated[str | None, _help("column of sampling or importance weights, or none")] = None
    count: Annotated[
        str | None, _help("column with the number of identical cases that each row stands for, or none")
    ] = None
    amount: Annotated[str | None, _help("column with the cost of missing each positive")] = None
    where: Annotated[tuple[Filter, ...], _help("COL=VALUE or COL!=VALUE: keep these rows only; repeatable")] = ()
    pool: Annotated[Names, _help("model or train/test column whose rows may be pooled")] = ()
    model_column: Annotated[str | None, _help("column that names the model in a long file")] = None
    id: Annotated[
        str | None, _help("column that identifies a case, for joins and repeated rows; or several, as store,date")
    ] = None
    time: Annotated[str | None, _help("date column, for the trend, or none")] = None
    independent: Annotated[
        Names, _help("column whose groups are fixed, and so widen no range; or all; repeatable")
    ] = ()
    date_order: Annotated[Literal["day-first", "month-first"] | None, _help("how to read 01/02/2026")] = None
    decimal: Annotated[Literal["point", "comma"] | None, _help("the decimal mark")] = None
    encoding: Annotated[str | None, _help("text encoding, such as shift_jis")] = None
    sheet: Annotated[str | None, _help("Excel sheet")] = None


class Settings(Reading, frozen=True, kw_only=True):
    """How a file is read, and how its predictions are judged."""

    threshold: Annotated[float | None, _help("decision threshold; for multiclass, the confidence needed")] = None
    rule: Annotated[Literal["at-or-above", "above"], _help("which scores are flagged")] = "at-or-above"
    goal: Annotated[
        Goal | None,
        _help("choose the threshold: targets, best-f1, lowest-cost, recall>=X, precision>=X, flags<=N or flags<=X%"),
    ] = None
    tolerance: Annotated[Margin | None, _help("margin in units (5) or as a share of the actual value (10%)")] = None
    tolerance_low: Annotated[Margin | None, _help("a separate margin for predictions that are too low")] = None
    output_tolerances: Annotated[
        tuple[OutputMargin, ...], _help("NAME=X: the margin of one of several outputs; repeatable")
    ] = ()
    positive_name: Annotated[str, _help("what reports call a positive case, such as default")] = ""
    unit: Annotated[str, _help("name of the unit, such as minutes")] = ""
    features: Annotated[int | None, _help("number of model inputs, for adjusted R²")] = None
    targets: Annotated[
        tuple[Requirement, ...], _help("such as 'recall>=80%' or 'mae<=5 in every region'; repeatable")
    ] = ()
    rate: Annotated[float | None, _help("share of positives in production, such as 0.2%")] = None
    cost_miss: Annotated[float, _help("cost of a missed positive")] = 0.0
    cost_false_alarm: Annotated[float, _help("cost of a false alarm")] = 0.0
    cost_review: Annotated[float, _help("cost of reviewing any flagged case")] = 0.0
    cost_high: Annotated[float, _help("cost per unit of predicting too high")] = 0.0
    cost_low: Annotated[float, _help("cost per unit of predicting too low")] = 0.0
    currency: Annotated[str, _help("currency sign or code")] = "$"
    monthly_cases: Annotated[int | None, _help("cases a month, to state money and workload per month")] = None
    by: Annotated[Names, _help("column to segment by; repeatable")] = ()
    period: Annotated[Literal["day", "week", "month"] | None, _help("step of the trend")] = None
    metric: Annotated[str | None, _help("metric that segments, the trend and models are judged on")] = None
    model: Annotated[str | None, _help("the model to report on, if not the first")] = None
    model_thresholds: Annotated[
        tuple[ModelThreshold, ...], _help("NAME=X: another model's own threshold; repeatable")
    ] = ()
    equal_workload: Annotated[bool, _help("let every model flag as many cases as the first")] = False
    language: Annotated[str | None, _help("language of text and reports, such as en or ko")] = None

    @property
    def reading(self) -> Reading:
        return Reading(**{name: getattr(self, name) for name in Reading.__struct_fields__})

    @property
    def given(self) -> list[str]:
        """The options that differ from their defaults."""
        return [field.name for field in FIELDS.values() if getattr(self, field.name) != field.default]

    def changed(self, **options: Any) -> "Settings":
        """A copy with these options, checked. Values may be spelled as on the command line."""
        settings = msgspec.structs.replace(self, **{name: _parsed(name, value) for name, value in options.items()})
        settings._check()
        return settings

    def for_another_file(self) -> "Settings":
        """Without what holds for this file alone."""
        kept = ("positive", "amount", "baseline", "direction", "baseline_direction", "level", "total_by")
        own = (name for name in Reading.__struct_fields__ if name not in kept)
        todays = [item for item in self.model_thresholds if item.model.casefold() == (self.baseline or "").casefold()]
        return self.changed(**dict.fromkeys([*own, "model"]), model_thresholds=todays)

    def _check(self) -> None:
        for name, value in msgspec.structs.asdict(self).items():
            if isinstance(value, float) and not math.isfinite(value):
                raise InputError("bad_option", "{option} must be a finite number.", option=Option(name))
            if isinstance(value, int | float) and value < 0 and name != "threshold":
                raise InputError("bad_option", "{option} cannot be negative.", option=Option(name))
        for name in ("rate", "level"):
            if (share := getattr(self, name)) is not None and not 0 < share < 1:
                raise InputError(
                    "bad_option", "{option} must lie between 0 and 100%, such as 20%.", option=Option(name)
                )
        if self.language not in (None, *available()):
            template = N_("{option} must be one of these: {choices}.")
            raise InputError("bad_option", template, option=Option("language"), choices=", ".join(available()))
        if self.monthly_cases == 0:
            raise InputError("bad_option", "{option} must be at least 1.", option=Option("monthly_cases"))
        if self.tolerance_low:
            both = {"high": Option("tolerance"), "low": Option("tolerance_low")}
            if not self.tolerance:
                raise InputError(
                    "bad_margin", "{low} needs {high}, the margin for predictions that are too high.", **both
                )
            if self.tolerance.is_relative != self.tolerance_low.is_relative:
                raise InputError("bad_margin", "Give {high} and {low} both in units, or both in percent.", **both)

    def to_builtins(self) -> dict[str, Any]:
        found = msgspec.to_builtins(self, enc_hook=str)
        return {name: list(value) if isinstance(value, tuple) else value for name, value in found.items()}

    def to_toml(self) -> bytes:
        return msgspec.toml.encode(self.to_builtins())

    @staticmethod
    def from_toml(text: bytes) -> "Settings":
        try:
            options = msgspec.toml.decode(text.decode("utf-8-sig"))
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise InputError(
                "bad_settings_file", "The settings file is not valid UTF-8 TOML: {cause}.", cause=str(error)
            ) from None
        return Settings().changed(**options)


FIELDS = {field.name: field for field in msgspec.structs.fields(Settings)}


def _parsed(name: str, value: Any) -> Any:
    if (field := FIELDS.get(name)) is None:
        known = ", ".join(FIELDS)
        raise InputError(
            "no_such_option", 'There is no option "{name}". The options are: {known}.', name=name, known=known
        )
    if value is None:
        return field.default
    if name in ("weight", "count", "amount") and not isinstance(value, str):
        raise InputError("bad_option", "{option} takes the name of a column.", option=Option(name))
    kind = get_args(field.type)[0]
    spelled = _spelled(name, value.tolist() if hasattr(value, "tolist") else value, is_list=field.default == ())
    if expression := next((k for k in get_args(kind) if isinstance(k, type) and issubclass(k, Expression)), None):

        def parse(item: object) -> Expression:
            return item if isinstance(item, expression) else expression(str(item))

        if field.default == ():
            return tuple(map(parse, spelled))
        return None if spelled == "" else parse(spelled)
    try:
        return msgspec.convert([str(item) for item in spelled] if field.default == () else spelled, kind, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(
            "bad_option",
            "{option} cannot be {value!r}: {cause}.",
            option=Option(name),
            value=value,
            cause=str(error),
        ) from None


def _spelled(name: str, value: Any, *, is_list: bool) -> Any:
    """From the forms that are natural in Python, TOML or a shell."""
    if is_list and isinstance(value, Mapping):
        return [f"{key}={item}" for key, item in value.items()]
    if is_list:
        return value if isinstance(value, list | tuple) else [value]
    if name == "id" and isinstance(value, list | tuple):
        return ",".join(value)
    if name in ("positive", "flagged_as", "sheet", "baseline"):
        return str(value)
    kind = get_args(FIELDS[name].type)[0]
    if not isinstance(value, str) or {float, int}.isdisjoint((kind, *get_args(kind))):
        return value
    if "%" in value and name not in ("rate", "level", "threshold"):
        raise InputError("bad_option", "{option} is not a percentage. Leave out the % sign.", option=Option(name))
    number = parse_number(value, name)
    if int in get_args(kind) and number % 1:
        raise InputError("bad_option", "{option} must be a whole number.", option=Option(name))
    return int(number) if int in get_args(kind) else number
