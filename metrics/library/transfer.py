"""A whole library as one JSON Lines file: a header that counts the reports, then a line for each."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import msgspec

from ..errors import InputError
from ..language import N_
from ..report.model import Report, SignOff
from . import database, schema, store
from .store import Library

FORMAT = 1
_OPTIONS = (store.SAMPLES_HIDDEN, store.SAMPLES_ADDED)


class _Header(msgspec.Struct):
    modelready_library: int
    reports: int
    options: dict[str, str] = {}


class _Line(msgspec.Struct):
    id: str
    archived: bool
    sample: bool
    sign_offs: list[SignOff]
    report: msgspec.Raw
    title: str = ""
    project: str = ""
    """The names that it has now."""


def dump(library: Library, earlier: Path | None = None, damaged: list[str] | None = None) -> Iterator[bytes]:
    """The secret links stay behind. A damaged report is noted in `damaged`, and taken from the `earlier` backup."""
    entries = library.entries() + library.entries(archived=True)
    if earlier and all(entry.sample for entry in entries) and any(not line.sample for line in _lines(earlier)):
        template = N_(
            'The library has no reports of yours, so the backup "{path}" was left as it is. Check MODELREADY_HOME.'
        )
        raise InputError("empty_library", template, path=earlier)
    lost = {entry.id for entry in entries if not _is_whole(library, entry.id)}
    rescued = {line.id: line.report for line in _lines(earlier) if line.id in lost} if earlier and lost else {}
    if damaged is not None:
        damaged += sorted(lost)
    entries = [entry for entry in entries if entry.id not in lost or entry.id in rescued]
    options = {name: value for name in _OPTIONS if (value := library.option(name)) is not None}
    yield msgspec.json.encode(_Header(FORMAT, len(entries), options)) + b"\n"
    for entry in entries:
        report = rescued[entry.id] if entry.id in lost else msgspec.Raw(library.snapshot(entry.id))
        yield (
            msgspec.json.encode(
                _Line(
                    entry.id,
                    entry.archived,
                    entry.sample,
                    library.sign_offs(entry.id),
                    report,
                    entry.title,
                    entry.project,
                )
            )
            + b"\n"
        )


def _is_whole(library: Library, report_id: str) -> bool:
    try:
        library.report(report_id)
    except InputError as error:
        if error.code not in ("damaged_report", "no_such_report", "newer_format"):
            raise
        return error.code == "newer_format"
    return True


def _lines(path: Path) -> Iterator[_Line]:
    """Whatever can be read of a backup."""
    with suppress(OSError), path.open("rb") as file:
        for text in file:
            with suppress(msgspec.DecodeError):
                yield msgspec.json.decode(text, type=_Line)


def load(library: Library, path: Path) -> tuple[int, int]:
    """Add what the library lacks, all or nothing. Returns how many reports and sign-offs were new."""
    reports = sign_offs = seen = 0
    try:
        with path.open("rb") as file, database.transaction(library.engine, write=True) as connection:
            header = msgspec.json.decode(file.readline(10_000), type=_Header)
            if header.modelready_library > FORMAT:
                raise InputError(
                    "newer_format", "This library was exported by a newer ModelReady. Upgrade to import it."
                )
            for text in filter(bytes.strip, file):
                line, seen = msgspec.json.decode(text, type=_Line), seen + 1
                saved = Report.from_json(bytes(line.report))
                report = msgspec.structs.replace(
                    saved, title=line.title or saved.title, project=line.project or saved.project
                )
                if not store.exists(connection, line.id):
                    store.insert(
                        connection, line.id, report, bytes(line.report), archived=line.archived, sample=line.sample
                    )
                    reports += 1
                known = store.read_sign_offs(connection, line.id)
                for item in line.sign_offs:
                    if item not in known:
                        store.insert_sign_off(connection, line.id, item)
                        sign_offs += 1
            for name in header.options.keys() & _OPTIONS:
                if store.read_option(connection, name) is None:
                    connection.execute(schema.options.insert().values(name=name, value=header.options[name]))
            if seen != header.reports:
                raise InputError(
                    "damaged_file",
                    "The file holds {seen:,} of its {reports:,} reports, so nothing was imported. Export it again.",
                    seen=seen,
                    reports=header.reports,
                )
    except OSError as error:
        raise InputError("cannot_read", 'Cannot read "{path}": {cause}.', path=path, cause=error.strerror) from None
    except msgspec.DecodeError as error:
        raise InputError(
            "damaged_file",
            '"{path}" is not a whole exported library ({cause}), so nothing was imported.',
            path=path,
            cause=str(error),
        ) from None
    return reports, sign_offs
