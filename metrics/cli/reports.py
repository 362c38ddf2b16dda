"""`modelready reports`."""

import argparse
import json
from pathlib import Path

import msgspec

from ..language import available, gettext, utc_day


def add_options(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, metavar="ACTION")
    listing = actions.add_parser("list", help="saved reports, newest first")
    listing.add_argument("--json", action="store_true", help="print the list as JSON")
    listing.add_argument("--archived", action="store_true", help="list the archived reports instead")
    listing.set_defaults(run=_list)
    writing = actions.add_parser("write", help="one saved report as an .html, .pdf, .pptx or .md file")
    writing.add_argument("id")
    writing.add_argument("file", type=Path)
    writing.set_defaults(run=_write)
    for name, run, text in (
        ("export", _export, "the whole library, with sign-offs, to one .jsonl file"),
        ("import", _import, "add the reports and sign-offs of an exported library"),
    ):
        action = actions.add_parser(name, help=text)
        action.add_argument("file", type=Path)
        action.set_defaults(run=run)
    for action in actions.choices.values():
        action.add_argument("--language", choices=available(), help="language of text and reports")


def _list(options: argparse.Namespace) -> int:
    from ..library import Library

    with Library.open() as library:
        entries = list(map(library.localised, library.entries(archived=options.archived, samples=False)))
    if options.json:
        print(json.dumps(msgspec.to_builtins(entries), indent=2))
        return 0
    from ..export.text import printable
    from ..report.verdicts import TITLES

    for entry in entries:
        day, verdict = utc_day(entry.created), gettext(TITLES[entry.verdict])
        print(printable(f"{entry.id}  {day}  {verdict:<14}  {entry.title}  ({entry.key_figure})"))
    if not entries:
        print(gettext("No reports. Save one with: modelready evaluate FILE --save"))
    return 0


def _write(options: argparse.Namespace) -> int:
    from .. import export
    from ..export import files
    from ..library import Library

    kind = export.format_of(options.file.name)
    with Library.open() as library:
        files.write(options.file, export.render(library.for_export(options.id), kind, library.sign_offs(options.id)))
    return 0


def _export(options: argparse.Namespace) -> int:
    from ..errors import InputError
    from ..export import files
    from ..library import Library, transfer

    if options.file.suffix.lower() != ".jsonl":
        raise InputError("bad_file_name", "The name of an exported library must end in .jsonl.")
    damaged: list[str] = []
    with Library.open(creates=False) as library:
        files.write(options.file, transfer.dump(library, options.file, damaged))
    print(gettext("Wrote {file}", file=options.file))
    if damaged:
        raise InputError(
            "damaged_report",
            "These reports are damaged: {ids}. The backup holds all others, and any copy of these that it had before.",
            ids=", ".join(damaged),
        )
    return 0


def _import(options: argparse.Namespace) -> int:
    from ..library import Library, transfer

    with Library.open() as library:
        reports, sign_offs = transfer.load(library, options.file)
    print(gettext("Added {reports:,} reports and {sign_offs:,} sign-offs.", reports=reports, sign_offs=sign_offs))
    return 0
