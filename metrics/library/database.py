"""Finding, locking and migrating the database."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import platformdirs
import sqlalchemy as sa

from ..errors import InputError
from ..language import N_
from .schema import REVISION, metadata

_MIGRATIONS = Path(__file__).with_name("migrations")
_WRITE_LOCK = 0x4D52
_UNTRANSLATABLE = "22P05"


def connect(url: str | None = None, *, creates: bool = True) -> sa.Engine:
    """An engine on a database that has this version's tables. Unless it `creates` them, they must be there."""
    url = url or os.environ.get("MODELREADY_DATABASE_URL")
    try:
        address = sa.make_url(url) if url else sa.URL.create("sqlite", database=str(_default_file(creates)))
        if "@" in f"{address.host}{'' if address.get_backend_name() == 'sqlite' else address.database}":
            raise ValueError  # the rest of a password, which the driver would quote in its errors
        if address.drivername in ("postgres", "postgresql"):
            address = address.set(drivername="postgresql+psycopg")
        if address.get_backend_name() == "sqlite":
            engine = sa.create_engine(address, connect_args={"timeout": 30})
            sa.event.listen(engine, "connect", _prepare_sqlite)
        else:
            engine = sa.create_engine(
                address, pool_pre_ping=True, connect_args={"connect_timeout": 10, "client_encoding": "utf8"}
            )
    except InputError:
        raise
    except ImportError:
        raise InputError(
            "missing_driver", 'PostgreSQL needs its driver. In the checkout, run: pip install ".[postgres]"'
        ) from None
    except (sa.exc.ArgumentError, ValueError):
        raise InputError(
            "bad_database_url",
            "MODELREADY_DATABASE_URL is not understood. Write it like postgresql://user:password@host/name, with any"
            " @ in the password as %40.",
        ) from None
    try:
        _migrate(engine, creates)
    except BaseException:
        engine.dispose()
        raise
    return engine


def _default_file(creates: bool) -> Path:
    folder = Path(os.environ.get("MODELREADY_HOME") or platformdirs.user_data_dir("modelready", False)).expanduser()
    file = folder / "library.db"
    try:
        if not file.exists():
            if not creates:
                raise _no_library(folder)
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            file.touch(mode=0o600)  # it holds the secret links
    except OSError as error:
        raise InputError(
            "library_unwritable",
            'Cannot create the library in "{folder}": {cause}. Set MODELREADY_HOME to a writable folder.',
            folder=folder,
            cause=error.strerror,
        ) from None
    return file


def _no_library(place: object) -> InputError:
    template = N_('There is no library in "{place}". Check MODELREADY_HOME or MODELREADY_DATABASE_URL.')
    return InputError("no_library", template, place=place)


def _prepare_sqlite(connection: Any, _: object) -> None:
    connection.isolation_level = None  # `transaction` says BEGIN itself, so that migrations are atomic too
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA secure_delete = ON")


@contextmanager
def transaction(engine: sa.Engine, *, write: bool = False) -> Iterator[sa.Connection]:
    """All or nothing. Writers take turns, across processes too."""
    try:
        with engine.begin() as connection:
            if engine.dialect.name == "sqlite":
                connection.exec_driver_sql("BEGIN IMMEDIATE" if write else "BEGIN")
            elif write:
                connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_WRITE_LOCK)))
            yield connection
    except sa.exc.DBAPIError as error:
        cause = str(error.orig).strip().partition("\n")[0]
        if getattr(error.orig, "sqlstate", None) == _UNTRANSLATABLE:
            template = N_("The database's encoding cannot hold this text. Nothing was changed. Use a UTF8 database.")
            raise InputError("library_unwritable", template) from None
        if write:
            raise InputError(
                "library_unwritable",
                "The library cannot be written to ({cause}). Nothing was changed. Check the disk's free space and "
                "permissions, then try again.",
                cause=cause,
            ) from None
        raise InputError(
            "library_unreadable",
            "The library cannot be read ({cause}). Check MODELREADY_HOME or MODELREADY_DATABASE_URL.",
            cause=cause,
        ) from None


def _revision(connection: sa.Connection) -> str | None:
    tables = set(sa.inspect(connection).get_table_names())
    if not tables & {"alembic_version", *metadata.tables}:
        return None
    if not tables >= {"alembic_version", "snapshots", "sign_offs"}:
        raise InputError(
            "foreign_database",
            "This database holds another program's tables, and was left untouched. Give ModelReady one of its own.",
        )
    found: str | None = connection.scalar(sa.text("SELECT version_num FROM alembic_version"))
    if found is not None and not any(_MIGRATIONS.glob(f"versions/v{found if found.isdecimal() else '-'}_*.py")):
        raise InputError(
            "newer_format",
            "This library was written by a newer ModelReady, and was left untouched. Upgrade to open it.",
        )
    return found


def _migrate(engine: sa.Engine, creates: bool) -> None:
    with transaction(engine) as connection:
        if (revision := _revision(connection)) == REVISION:
            return
    if revision is None and not creates:
        raise _no_library(engine.url.database)
    from alembic import command, config

    with transaction(engine, write=True) as connection:
        if _revision(connection) != REVISION:  # another process may have got here first
            settings = config.Config(attributes={"connection": connection})
            settings.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
            command.upgrade(settings, "head")
