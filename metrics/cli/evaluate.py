"""`modelready evaluate`. Its options come from the declarations in settings.py."""

import argparse
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, get_args, get_origin

import msgspec

from ..errors import InputError, Option
from ..language import gettext, using
from ..settings import FIELDS
from .progress import Progress

if TYPE_CHECKING:
    from ..api import Result

_ABOUT = ("title", "project", "author", "recommendation")
_SINGULAR = {"targets": "target", "model_thresholds": "model_threshold", "output_tolerances": "output_tolerance"}
_GROUPS = {
    "what is good enough": "targets baseline threshold goal tolerance tolerance_low output_tolerances rule rate",
    "output": "language positive_name unit",
    "columns": "actual predicted task positive weight count id where scores direction baseline_direction flagged_as",
    "money": "cost_miss amount cost_false_alarm cost_review cost_high cost_low currency monthly_cases",
    "segments and time": "by time period metric independent",
    "several models": "model model_thresholds equal_workload model_column pool",
    "forecasts and regression": "total_by lower upper level features",
    "file format": "sheet encoding decimal date_order",
}
_EXAMPLE = "modelready evaluate scores.csv --target 'recall>=80%' --output report.html"


def as_flag(option: Option) -> str:
    """The command line's name for a setting. Repeatable options are singular."""
    flag = "--" + _SINGULAR.get(option.name, option.name).replace("_", "-")
    return flag if option.value is None else f"{flag} {option.value}"


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(run=run)
    parser.usage, parser.epilog = "%(prog)s FILE... [options]", f"example: {_EXAMPLE}"
    parser.description = "Judge a file of predictions. Its columns are guessed; options settle what is unclear."
    parser.add_argument("files", nargs="+", metavar="FILE", help="predictions; several files are compared as models")
    parser.add_argument("--config", metavar="FILE", help="load settings from a TOML file; options override it")
    groups = {title: parser.add_argument_group(title) for title in _GROUPS}
    groups["columns"].add_argument("--actuals", metavar="FILE", help="actual values in a second file, joined on an id")
    for title, names in _GROUPS.items():
        for name in names.split():
            _add_setting(groups[title], FIELDS[name])
    output = groups["output"]
    output.add_argument("--details", action="store_true", help="print every metric and finding, after the brief")
    output.add_argument("--json", action="store_true", help="print the result as JSON")
    output.add_argument(
        "--output", metavar="FILE", action="append", default=[], help="write .html, .pdf, .pptx or .md; repeatable"
    )
    output.add_argument("--previous", metavar="ID", help="a saved report to compare with, or latest of --project")
    output.add_argument("--save", action="store_true", help="add the report to the library")
    output.add_argument("--save-config", metavar="FILE", help="write these settings to a TOML file")
    output.add_argument("--gate", action="store_true", help="exit 1 unless the verdict is Ready")
    for name in _ABOUT:
        output.add_argument(f"--{name}", default="", metavar="TEXT", help=f"the report's {name}")


def _add_setting(group: "argparse._ArgumentGroup", field: msgspec.structs.FieldInfo) -> None:
    kind, meta = get_args(field.type)
    literal = next((part for part in (kind, *get_args(kind)) if get_origin(part) is Literal), None)
    how: dict[str, Any] = {"choices": get_args(literal)} if literal else {"metavar": "X"}
    if field.default == ():
        how["action"] = "append"
    elif kind is bool:
        how = {"action": "store_true", "default": None}
    group.add_argument(as_flag(Option(field.name)), dest=field.name, help=meta.description.replace("%", "%%"), **how)


def run(options: argparse.Namespace) -> int:
    from .. import api, export
    from ..export.text import printable

    for name in options.output:
        export.format_of(name)
    if options.save_config and not options.save_config.lower().endswith(".toml"):
        raise InputError("bad_file_name", "The name for --save-config must end in .toml.")
    given = {name: value for name in FIELDS if (value := getattr(options, name)) is not None}
    about = {name: getattr(options, name) for name in (*_ABOUT, "previous")}
    with Progress(gettext("Reading")) as progress:
        result = api.evaluate(options.files, actuals=options.actuals, config=options.config, **about, **given)
        with using(result.evaluation.settings.language):  # which the settings file may have chosen
            progress.step = gettext("Evaluating")
            printed = _text(result, options)
            progress.step = gettext("Writing")
            for remark in _write(result, options):
                progress.say(remark)
            hints = [] if options.json else list(_hints(result))
    print(printed)
    for hint in hints:
        print(printable(hint), file=sys.stderr)
    return int(options.gate and result.verdict != "ready")


def _text(result: "Result", options: argparse.Namespace) -> str:
    from ..export import text

    if options.json:
        return json.dumps(result.to_dict(), allow_nan=False, indent=2)
    if options.output and not options.details:  # the report is needed anyway
        return text.render(result.report, as_flag, details=False)
    return result.summary(as_flag, details=options.details)


def _write(result: "Result", options: argparse.Namespace) -> Iterator[str]:
    from ..export import files

    evaluation = result.evaluation
    for name in options.output:
        result.export(name)
        yield gettext("Wrote {file}", file=name)
    if options.save_config:
        inputs = (source.path for source in evaluation.predictions.sources)
        files.write(Path(options.save_config), evaluation.pinned_settings().to_toml(), inputs)
    if options.save:
        yield gettext("Saved as report {id}", id=result.save())


def _hints(result: "Result") -> Iterator[str]:
    from ..reading.roles import baselines

    evaluation = result.evaluation
    for name in baselines.suggested(evaluation.predictions, evaluation.name)[:1]:
        yield gettext("If {name} is in use today, judge against it with --baseline.", name=name)
    if result.verdict == "not_proven" and (link := evaluation.dependence.link) and not link.is_time:
        yield gettext("If {name} will have no new values, say so with --independent.", name=link.column)
