"""`modelready evaluate`. Its options come from the declarations in settings.py."""

import argparse
import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, get_args, get_origin

import msgspec

from ..errors import InputError, Option
from ..language import gettext, using
from ..settings import Settings

if TYPE_CHECKING:
    from ..api import Result

_ABOUT = ("title", "project", "author", "recommendation")
_SINGULAR = {"targets": "target", "model_thresholds": "model_threshold", "output_tolerances": "output_tolerance"}


def as_flag(option: Option) -> str:
    """The command line's name for a setting. Repeatable options are singular."""
    flag = "--" + _SINGULAR.get(option.name, option.name).replace("_", "-")
    return flag if option.value is None else f"{flag} {option.value}"


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(run=run)
    parser.add_argument("files", nargs="+", metavar="FILE", help="predictions; several files are compared as models")
    parser.add_argument("--actuals", metavar="FILE", help="actual values in a second file, joined on an id column")
    parser.add_argument("--config", metavar="FILE", help="load settings from a TOML file; options override it")
    for field in msgspec.structs.fields(Settings):
        kind, meta = get_args(field.type)
        literal = next((part for part in (kind, *get_args(kind)) if get_origin(part) is Literal), None)
        how: dict[str, Any] = {"choices": get_args(literal)} if literal else {"metavar": "X"}
        if field.default == ():
            how["action"] = "append"
        elif kind is bool:
            how = {"action": "store_true", "default": None}
        parser.add_argument(
            as_flag(Option(field.name)), dest=field.name, help=meta.description.replace("%", "%%"), **how
        )
    output = parser.add_argument_group("output")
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


def run(options: argparse.Namespace) -> int:
    from .. import api, export

    for name in options.output:
        export.format_of(name)
    given = {name: value for name in Settings.__struct_fields__ if (value := getattr(options, name)) is not None}
    about = {name: getattr(options, name) for name in (*_ABOUT, "previous")}
    if sys.stderr.isatty():
        print(gettext("Reading and evaluating"), end="…\r", file=sys.stderr, flush=True)
    result = api.evaluate(options.files, actuals=options.actuals, config=options.config, **about, **given)
    with using(result.evaluation.settings.language):  # which the settings file may have chosen
        _deliver(result, options)
    return int(options.gate and result.verdict != "ready")


def _deliver(result: "Result", options: argparse.Namespace) -> None:
    from ..export import files, text
    from ..reading.roles import baselines

    evaluation = result.evaluation
    if options.json:
        printed = json.dumps(result.to_dict(), allow_nan=False, indent=2)
    elif options.output and not options.details:  # it has been built already
        printed = text.render(result.report, as_flag, details=False)
    else:
        printed = result.summary(as_flag, details=options.details)
    if sys.stderr.isatty():
        print(" " * 40, end="\r", file=sys.stderr, flush=True)
    for name in options.output:
        result.export(name)
        print(gettext("Wrote {file}", file=name), file=sys.stderr)
    if options.save_config:
        if not options.save_config.lower().endswith(".toml"):
            raise InputError("bad_file_name", "The name for --save-config must end in .toml.")
        inputs = (source.path for source in evaluation.predictions.sources)
        files.write(Path(options.save_config), evaluation.pinned_settings().to_toml(), inputs)
    if options.save:
        print(gettext("Saved as report {id}", id=result.save()), file=sys.stderr)
    print(printed)
    for name in [] if options.json else baselines.suggested(evaluation.predictions, evaluation.name)[:1]:
        hint = gettext("If {name} is in use today, judge against it with --baseline.", name=name)
        print(text.printable(hint), file=sys.stderr)
