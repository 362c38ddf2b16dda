"""Every choice that an analyst can make, declared once for Python, the command line, the page and TOML."""

import math
from collections.abc import Mapping
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from .errors import InputError, Option

Task = Literal["binary", "multiclass", "regression"]
Names = tuple[str, ...]


def _help(text: str) -> Meta:
    return Meta(description=text)


class Reading(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """How a file becomes predictions. Whatever is left out is guessed."""

    actual: Annotated[Names, _help("column of actual values; repeat for several regression outputs")] = ()
    predicted: Annotated[Names, _help("column of predictions; repeat for several models")] = ()
    task: Annotated[Task | None, _help("the kind of prediction")] = None
    positive: Annotated[str | None, _help("the class to detect")] = None
    scores: Annotated[
        Literal["probability", "confidence"] | None,
        _help("whether scores are for the positive class, or confidence in the predicted class"),
    ] = None
    where: Annotated[Names, _help("COL=VALUE or COL!=VALUE: keep these rows only; repeatable")] = ()
    pool: Annotated[Names, _help("model or train/test column whose rows may be pooled")] = ()
    model_column: Annotated[str | None, _help("column that names the model in a long file")] = None
    id: Annotated[
        str | None, _help("column that identifies a case, for joins and repeated rows; or several, as store,date")
    ] = None
    time: Annotated[str | None, _help("date column, for the trend")] = None
    date_order: Annotated[Literal["day-first", "month-first"] | None, _help("how to read 01/02/2026")] = None
    decimal: Annotated[Literal["point", "comma"] | None, _help("the decimal mark")] = None
    encoding: Annotated[str | None, _help("text encoding, such as shift_jis")] = None
    sheet: Annotated[str | None, _help("Excel sheet")] = None


class Settings(Reading, frozen=True, kw_only=True):
    """How a file is read, and how its predictions are judged."""

    threshold: Annotated[float | None, _help("decision threshold; for multiclass, the confidence needed")] = None
    rule: Annotated[Literal["at-or-above", "above"], _help("which scores are flagged")] = "at-or-above"
    goal: Annotated[
        str | None,
        _help("choose the threshold: targets, best-f1, lowest-cost, recall>=X, precision>=X, flags<=N or flags<=X%"),
    ] = None
    tolerance: Annotated[str | None, _help("margin in units (5) or as a share of the actual value (10%)")] = None
    tolerance_low: Annotated[str | None, _help("a separate margin for predictions that are too low")] = None
    unit: Annotated[str, _help("name of the unit, such as minutes")] = ""
    features: Annotated[int | None, _help("number of model inputs, for adjusted R²")] = None
    targets: Annotated[Names, _help("such as 'recall>=80%' or 'mae<=5 in every region'; repeatable")] = ()
    rate: Annotated[float | None, _help("share of positives in production, such as 0.2%")] = None
    cost_miss: Annotated[float, _help("cost of a missed positive")] = 0.0
    amount: Annotated[str | None, _help("column with the cost of missing each positive")] = None
    cost_false_alarm: Annotated[float, _help("cost of a false alarm")] = 0.0
    cost_review: Annotated[float, _help("cost of reviewing any flagged case")] = 0.0
    cost_high: Annotated[float, _help("cost per unit of predicting too high")] = 0.0
    cost_low: Annotated[float, _help("cost per unit of predicting too low")] = 0.0
    currency: Annotated[str, _help("currency sign or code")] = "$"
    monthly_cases: Annotated[int | None, _help("cases a month, to state money and workload per month")] = None
    by: Annotated[Names, _help("column to segment by; repeatable")] = ()
    period: Annotated[Literal["day", "week", "month"] | None, _help("step of the trend")] = None
    metric: Annotated[str | None, _help("metric that segments and the trend are judged on")] = None
    model: Annotated[str | None, _help("the model to report on, if not the first")] = None
    model_thresholds: Annotated[Names, _help("NAME=X: another model's own threshold; repeatable")] = ()
    equal_workload: Annotated[bool, _help("let every model flag as many cases as the first")] = False

    @property
    def reading(self) -> Reading:
        choices = {name: getattr(self, name) for name in Reading.__struct_fields__}
        if self.task is None and (self.tolerance or self.features is not None):
            choices["task"] = "regression"
        return Reading(**choices)

    def changed(self, **options: Any) -> "Settings":
        """A copy with these options, checked. Values may be spelled as on the command line."""
        fields = {field.name: field for field in msgspec.structs.fields(Settings)}
        values = {}
        for name, value in options.items():
            if name not in fields:
                raise InputError(
                    "bad_option",
                    'There is no option "{name}". The options are: {value}.',
                    name=name,
                    value=", ".join(fields),
                )
            try:
                spelled = _normalised(name, value, fields[name].default)
                values[name] = msgspec.convert(spelled, fields[name].type, strict=False)
            except (msgspec.ValidationError, ValueError) as error:
                meaning = fields[name].type.__metadata__[0].description
                raise InputError(
                    "bad_option",
                    "{value} ({meaning}) cannot be {other_value!r}: {cause}.",
                    value=option_name(name),
                    meaning=meaning,
                    other_value=value,
                    cause=str(error),
                ) from None
        settings = msgspec.structs.replace(self, **values)
        settings._check()
        return settings

    def _check(self) -> None:
        for name, value in msgspec.structs.asdict(self).items():
            if isinstance(value, float) and not math.isfinite(value):
                raise InputError("bad_option", "{value} must be a finite number.", value=option_name(name))
            if isinstance(value, int | float) and value < 0 and name != "threshold":
                raise InputError("bad_option", "{value} cannot be negative.", value=option_name(name))
        if self.rate is not None and not 0 < self.rate < 1:
            raise InputError(
                "bad_option",
                "{rate_option} must lie between 0 and 100%, such as 0.02 or 2%.",
                rate_option=Option("rate"),
            )
        if self.monthly_cases == 0:
            raise InputError(
                "bad_option", "{monthly_cases_option} must be at least 1.", monthly_cases_option=Option("monthly_cases")
            )
        if len({parse_margin(text)[1] for text in (self.tolerance, self.tolerance_low) if text}) > 1:
            raise InputError(
                "bad_option",
                "Give {tolerance_option} and {tolerance_low_option} both in units, or both in percent.",
                tolerance_option=Option("tolerance"),
                tolerance_low_option=Option("tolerance_low"),
            )
        if self.tolerance_low and not self.tolerance:
            raise InputError(
                "bad_option",
                "{tolerance_low_option} needs {tolerance_option}, the margin for predictions that are too high.",
                tolerance_low_option=Option("tolerance_low"),
                tolerance_option=Option("tolerance"),
            )

    def to_toml(self) -> bytes:
        return msgspec.toml.encode(self)

    @staticmethod
    def from_toml(text: bytes) -> "Settings":
        try:
            options = msgspec.toml.decode(text.decode("utf-8-sig"))
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise InputError(
                "bad_option", "The settings file is not valid UTF-8 TOML: {cause}.", cause=str(error)
            ) from None
        return Settings().changed(**options)


def option_name(setting: str) -> str:
    """The command line's name for a setting: repeatable options are singular."""
    singular = {"targets": "target", "model_thresholds": "model_threshold"}.get(setting, setting)
    return "--" + singular.replace("_", "-")


def parse_number(text: str) -> float:
    """Read "0.8" or "80%". Shifting the exponent keeps 7% equal to 0.07 to the last bit."""
    text = text.strip().replace("−", "-")
    try:
        number = float(f"{text[:-1].strip()}e-2" if text.endswith("%") else text)
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise InputError("bad_option", '"{text}" is not a number. Write it like 0.8 or 80%.', text=text)
    return number


def parse_margin(text: str) -> tuple[float, bool]:
    """A tolerance margin, and whether it is a share of the actual value."""
    margin = parse_number(text)
    if margin < 0:
        raise InputError(
            "bad_option",
            '{tolerance_option} cannot be negative, but is "{text}".',
            text=text,
            tolerance_option=Option("tolerance"),
        )
    return margin, text.strip().endswith("%")


def _normalised(name: str, value: Any, default: Any) -> Any:
    if value is None:
        return default
    if hasattr(value, "tolist"):
        value = value.tolist()
    if default == ():
        if isinstance(value, Mapping):
            return [f"{key}={item}" for key, item in value.items()]
        return [str(item) for item in value] if isinstance(value, list | tuple) else [str(value)]
    if name == "id" and isinstance(value, list | tuple):
        return ",".join(value)
    if name in ("positive", "tolerance", "tolerance_low", "sheet"):
        return str(value)
    if name in ("rate", "threshold") and isinstance(value, str):
        return parse_number(value)
    return value
