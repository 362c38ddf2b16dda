"""The library of reports. Snapshots and sign-offs are only ever added, or deleted together."""

import gzip
import secrets
import zlib
from contextlib import suppress
from datetime import UTC, datetime
from typing import Literal, Self

import msgspec
import sqlalchemy as sa

from ..errors import InputError
from ..language import ENGLISH, N_, current, gettext, using, utc_day
from ..report.model import Report, SignOff
from ..report.sign_offs import headline
from ..report.verdicts import TITLES
from . import database, schema

Role = Literal["analyst", "viewer"]
SAMPLES_HIDDEN, SAMPLES_ADDED = "samples_hidden", "samples_added"
"""The options that a backup holds."""
_LONGEST = {"title": 200, "project": 200, "author": 200, "name": 200, "recommendation": 4000, "comment": 4000}


class Entry(msgspec.Struct):
    """A report as the list shows it."""

    id: str
    title: str
    project: str
    author: str
    task: str
    verdict: str
    key_figure: str
    created: str
    archived: bool
    sample: bool
    sign_off: str | None = None
    """Each person's latest decision, a rejection first."""

    @property
    def as_successor(self) -> str:
        """What an earlier version says of it."""
        template = (
            N_("Superseded by an archived version of {day}: {verdict}")
            if self.archived
            else N_("Superseded by a version of {day}: {verdict}")
        )
        return gettext(template, day=utc_day(self.created), verdict=gettext(TITLES[self.verdict]))


class Library:
    def __init__(self, engine: sa.Engine) -> None:
        self.engine = engine

    @classmethod
    def open(cls, url: str | None = None, *, creates: bool = True) -> Self:
        """The library at `url`, else at MODELREADY_DATABASE_URL, else in the data folder."""
        return cls(database.connect(url, creates=creates))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.engine.dispose()

    def save(self, report: Report) -> str:
        check_lengths(report)
        report_id, report = (
            secrets.token_hex(6),
            msgspec.structs.replace(report, project=self._as_known(report.project)),
        )
        with database.transaction(self.engine, write=True) as connection:
            insert(connection, report_id, report, report.to_json())
        return report_id

    def entries(self, *, archived: bool | None = False, samples: bool = True) -> list[Entry]:
        """Newest first. `archived` may be None, for both kinds."""
        columns = schema.reports.c
        return self._entries(
            *([] if archived is None else [columns.archived == archived]), *([] if samples else [~columns.sample])
        )

    def entry(self, report_id: str) -> Entry:
        if not (found := self._entries(schema.reports.c.id == _storable(report_id))):
            raise _missing()
        return found[0]

    def versions(self, project: str, *, sample: bool = False) -> list[Entry]:
        """Newest first, archived or not, in any letter case. A sample is no version of a user's project."""
        columns = schema.reports.c
        spellings = [name for name in self.projects(sample=sample) if name.casefold() == project.strip().casefold()]
        return self._entries(columns.project.in_(spellings), columns.sample == sample)

    def projects(self, *, sample: bool = False) -> list[str]:
        """The one last saved to comes first."""
        columns = schema.reports.c
        query = sa.select(columns.project).where(columns.sample == sample).group_by(columns.project)
        with database.transaction(self.engine) as connection:
            return list(connection.scalars(query.order_by(sa.func.max(columns.created).desc())))

    def _as_known(self, project: str) -> str:
        return next((name for name in self.projects() if name.casefold() == project.casefold()), project)

    def rename(self, report_id: str, title: str, project: str) -> None:
        """The list's names change. What was saved and signed does not."""
        title, project = _storable(title).strip(), _storable(project).strip()
        if not (0 < len(title) <= _LONGEST["title"] and 0 < len(project) <= _LONGEST["project"]):
            raise InputError(
                "bad_name", "The title and the project each need 1 to {most} characters.", most=_LONGEST["title"]
            )
        names = {"title": title, "project": self._as_known(project)}
        with database.transaction(self.engine, write=True) as connection:
            connection.execute(schema.reports.update().where(schema.reports.c.id == report_id).values(**names))

    def _entries(self, *wanted: sa.ColumnElement[bool]) -> list[Entry]:
        signed, histories = schema.sign_offs.c, dict[str, list[SignOff]]()
        decisions = sa.select(signed.report_id, signed.decision, signed.name, signed.verified).join(schema.reports)
        with database.transaction(self.engine) as connection:
            rows = connection.execute(
                sa.select(schema.reports).where(*wanted).order_by(schema.reports.c.created.desc())
            ).all()
            for report_id, decision, name, verified in connection.execute(
                decisions.where(*wanted).order_by(signed.created, signed.id)
            ):
                histories.setdefault(report_id, []).append(SignOff(decision, name, verified, "", ""))
        return [Entry(*row, headline(histories.get(row.id, ()))) for row in rows]  # type: ignore[call-arg]

    def snapshot(self, report_id: str) -> bytes:
        """The report's JSON, byte for byte as it was saved."""
        query = sa.select(schema.snapshots.c.gzipped_json).where(schema.snapshots.c.report_id == _storable(report_id))
        with database.transaction(self.engine) as connection:
            if (packed := connection.scalar(query)) is None:
                raise _missing()
        try:
            return gzip.decompress(packed)
        except (OSError, EOFError, zlib.error):
            raise InputError(
                "damaged_report", "The report {id} is damaged. Delete it, and import a backup.", id=report_id
            ) from None

    def report(self, report_id: str) -> Report:
        """As it was saved, in the reader's language if it has that, and under any new names that it has been given."""
        saved, entry = Report.from_json(self.snapshot(report_id)), self.entry(report_id)
        names = {name: now for name in ("title", "project") if (now := getattr(entry, name)) != getattr(saved, name)}
        return msgspec.structs.replace(saved.localised(), **names)

    def localised(self, entry: Entry) -> Entry:
        """The list's own texts are in English, so another language takes them from the report."""
        if current.get() != ENGLISH:
            with suppress(InputError):  # a damaged report is still listed
                report = self.report(entry.id)
                return msgspec.structs.replace(
                    entry, title=report.title, project=report.project, key_figure=report.key_figure
                )
        return entry

    def successor(self, entry: Entry) -> Entry | None:
        newest = self.versions(entry.project, sample=entry.sample)[0]
        return None if newest.id == entry.id else newest

    def for_export(self, report_id: str) -> Report:
        """A file has no list around it to say that it is a sample, or that a newer version exists."""
        report, entry = self.report(report_id), self.entry(report_id)
        newer = self.successor(entry)
        with using(report.language):
            report = msgspec.structs.replace(report, author=gettext("Sample")) if entry.sample else report
            return msgspec.structs.replace(report, warnings=[f"{newer.as_successor}."]) if newer else report

    def sign_offs(self, report_id: str) -> list[SignOff]:
        with database.transaction(self.engine) as connection:
            return read_sign_offs(connection, _storable(report_id))

    def sign_off(self, report_id: str, decision: str, name: str, comment: str = "", *, verified: bool = False) -> None:
        if not name.strip():
            raise InputError("bad_sign_off", "A sign-off needs a name.")
        fields = {"decision": decision, "name": name.strip(), "verified": verified, "comment": comment.strip()}
        try:
            item = msgspec.convert(fields | {"created": datetime.now(UTC).isoformat(timespec="microseconds")}, SignOff)
        except msgspec.ValidationError:
            raise InputError("bad_sign_off", 'The decision must be "approved", "rejected" or "changes".') from None
        check_lengths(item)
        with database.transaction(self.engine, write=True) as connection:
            if not exists(connection, report_id):
                raise _missing()
            insert_sign_off(connection, report_id, item)

    def set_archived(self, report_id: str, archived: bool) -> None:
        with database.transaction(self.engine, write=True) as connection:
            connection.execute(
                schema.reports.update().where(schema.reports.c.id == report_id).values(archived=archived)
            )

    def delete(self, report_id: str) -> None:
        """For good, with its sign-offs."""
        with database.transaction(self.engine, write=True) as connection:
            connection.execute(schema.reports.delete().where(schema.reports.c.id == report_id))

    def option(self, name: str) -> str | None:
        with database.transaction(self.engine) as connection:
            return read_option(connection, name)

    def set_option(self, name: str, value: str, *, keep_existing: bool = False) -> str:
        with database.transaction(self.engine, write=True) as connection:
            if keep_existing and (existing := read_option(connection, name)) is not None:
                return existing
            connection.execute(schema.options.delete().where(schema.options.c.name == name))
            connection.execute(schema.options.insert().values(name=name, value=value))
        return value

    def token(self, role: Role) -> str:
        """Kept in the library, so that links outlive a restart and work on every process that shares it."""
        name = f"{role}_token"
        return self.option(name) or self.set_option(name, secrets.token_urlsafe(32), keep_existing=True)

    def rotate_token(self, role: Role) -> None:
        self.set_option(f"{role}_token", secrets.token_urlsafe(32))

    def links(self, address: str) -> str:
        address = address.rstrip("/")
        return (
            f"Analyst link: {address}/?token={self.token('analyst')}\nViewer link: "
            f" {address}/?token={self.token('viewer')}"
        )


def _missing() -> InputError:
    return InputError("no_such_report", "There is no such report. It may have been deleted.")


def _storable(text: str) -> str:
    return text.replace("\0", "")  # PostgreSQL refuses it


def check_lengths(item: Report | SignOff) -> None:
    for name, longest in _LONGEST.items():
        if len(getattr(item, name, "")) > longest:
            raise InputError(
                "too_long", '"{field}" is longer than {longest:,} characters. Shorten it.', field=name, longest=longest
            )


def exists(connection: sa.Connection, report_id: str) -> bool:
    return connection.scalar(sa.select(schema.reports.c.id).where(schema.reports.c.id == report_id)) is not None


def read_option(connection: sa.Connection, name: str) -> str | None:
    return connection.scalar(sa.select(schema.options.c.value).where(schema.options.c.name == name))


def read_sign_offs(connection: sa.Connection, report_id: str) -> list[SignOff]:
    """Oldest first."""
    columns = schema.sign_offs.c
    query = sa.select(*(columns[name] for name in SignOff.__struct_fields__)).where(columns.report_id == report_id)
    return [SignOff(*row) for row in connection.execute(query.order_by(columns.created, columns.id))]


def insert(
    connection: sa.Connection,
    report_id: str,
    report: Report,
    snapshot: bytes,
    *,
    archived: bool = False,
    sample: bool = False,
) -> None:
    texts = {
        name: _storable(getattr(report, name))
        for name in ("title", "project", "author", "task", "key_figure", "created")
    }
    connection.execute(
        schema.reports.insert().values(id=report_id, verdict=report.status, archived=archived, sample=sample, **texts)
    )
    connection.execute(schema.snapshots.insert().values(report_id=report_id, gzipped_json=gzip.compress(snapshot, 4)))


def insert_sign_off(connection: sa.Connection, report_id: str, item: SignOff) -> None:
    fields = msgspec.structs.asdict(item) | {"name": _storable(item.name), "comment": _storable(item.comment)}
    connection.execute(schema.sign_offs.insert().values(report_id=report_id, **fields))
