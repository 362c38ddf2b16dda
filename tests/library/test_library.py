import gzip
import json
import os
import shutil
import subprocess
import sys

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from modelready import metrics
from modelready.metrics import export, samples
from modelready.metrics.library import Library, schema, transfer
from modelready.metrics.report.model import Report

from tests import support

REPORT = metrics.evaluate(
    support.binary(), title=support.HOSTILE + " 사기", project="Fraud", targets=["recall>=0.5"]
).report
FIXTURES = support.ROOT / "tests" / "fixtures"
SAVER = """
import os, signal, sys
from modelready.metrics.library import Library, store
from modelready.metrics.report.model import Report
report, library = Report.from_json(open(sys.argv[2], "rb").read()), Library.open(sys.argv[1])
if sys.argv[3] == "die":  # between the report's row and its snapshot
    store.gzip.compress = lambda *_: os.kill(os.getpid(), signal.SIGKILL)
for _ in range(5):
    library.sign_off(library.save(report), "approved", "A")
"""


@pytest.fixture
def library(url):
    with Library.open(url) as opened:
        yield opened


def savers(url, tmp_path, count, how):
    (tmp_path / "report.json").write_bytes(REPORT.to_json())
    started = [
        subprocess.Popen([sys.executable, "-c", SAVER, url, tmp_path / "report.json", how]) for _ in range(count)
    ]
    return [process.wait(120) for process in started]


def test_a_report_comes_back_as_saved(library):
    report_id = library.save(REPORT)
    assert library.snapshot(report_id) == REPORT.to_json()
    assert [(entry.id, entry.title, entry.verdict) for entry in library.entries()] == [
        (report_id, REPORT.title, "ready")
    ]


def test_sign_offs_are_appended_and_the_list_shows_each_persons_latest(library):
    report_id = library.save(REPORT)
    library.sign_off(report_id, "changes", "Ana", "More data'); DROP TABLE reports;--")
    library.sign_off(report_id, "approved", "Bo", verified=True)
    assert [(item.decision, item.verified) for item in library.sign_offs(report_id)] == [
        ("changes", False),
        ("approved", True),
    ]
    assert library.entry(report_id).sign_off.startswith(
        "Changes requested by Ana (typed name, not verified); Approved by Bo"
    )
    for wrong in ((report_id, "approved", " "), (report_id, "maybe", "Ana"), ("none", "approved", "Ana")):
        with pytest.raises(metrics.InputError):
            library.sign_off(*wrong)


@pytest.mark.skipif(not (os.environ.get("MODELREADY_TEST_POSTGRES") or os.environ.get("CI")), reason="no PostgreSQL")
@pytest.mark.parametrize("url", ["postgresql"], indirect=True)
@pytest.mark.parametrize("encoding", ["SQL_ASCII", "LATIN1"])
def test_a_database_in_another_encoding_keeps_the_text_or_says_why_not(encoding, url):
    address = sa.make_url(url)
    server = sa.create_engine(
        address.set(drivername="postgresql+psycopg"), isolation_level="AUTOCOMMIT", poolclass=sa.NullPool
    )
    with server.connect() as connection:
        connection.execute(
            sa.text(f"CREATE DATABASE {address.database}_2 ENCODING '{encoding}' TEMPLATE template0 LOCALE 'C'")
        )
        try:
            with Library.open(f"{url}_2") as library:
                assert library.entry(library.save(REPORT)).title == REPORT.title
        except metrics.InputError as error:
            assert encoding == "LATIN1" and "UTF8" in str(error)
        connection.execute(sa.text(f"DROP DATABASE {address.database}_2 WITH (FORCE)"))


def test_archive_restore_and_delete(library):
    report_id = library.save(REPORT)
    library.sign_off(report_id, "rejected", "Ana")
    for archived in (True, False):
        library.set_archived(report_id, archived)
        assert (len(library.entries(archived=archived)), library.entries(archived=not archived)) == (1, [])
    library.delete(report_id)
    assert library.sign_offs(report_id) == []
    with pytest.raises(metrics.InputError, match="no such report"):
        library.report(report_id)


def test_samples_are_added_once_and_stay_deleted(library):
    samples.add_reports(library)
    assert {entry.verdict for entry in library.entries()} == {"ready", "not_ready", "not_proven"}
    assert library.entries(samples=False) == []
    library.delete("sample-delivery-1")
    samples.add_reports(library)
    assert len(library.entries()) == 6


def test_export_and_import_are_whole_repeatable_and_all_or_nothing(library, tmp_path):
    file = tmp_path / "all.jsonl"
    with Library.open() as source:
        ids = [source.save(REPORT) for _ in range(3)]
        source.sign_off(ids[0], "approved", "Ana", "Yes")
        source.set_archived(ids[1], True)
        secret, lines = source.token("analyst"), list(transfer.dump(source))
    for broken in (b"".join(lines[:-1]), b"".join(lines)[:-99], b"".join(lines).replace(b'"format":2', b'"format":9')):
        file.write_bytes(broken)
        with pytest.raises(metrics.InputError):
            transfer.load(library, file)
        assert library.entries() == []
    file.write_bytes(b"".join(lines))
    assert (transfer.load(library, file), transfer.load(library, file)) == ((3, 1), (0, 0))
    assert list(transfer.dump(library)) == lines
    assert secret.encode() not in file.read_bytes()


def test_eight_processes_saving_at_once_into_a_new_library_lose_nothing(url, tmp_path):
    assert savers(url, tmp_path, 8, "live") == [0] * 8
    with Library.open(url) as library:
        assert [(library.snapshot(e.id), e.sign_off is not None) for e in library.entries()] == [
            (REPORT.to_json(), True)
        ] * 40


def test_a_process_killed_mid_save_leaves_a_sound_library(library, url, tmp_path):
    before = library.save(REPORT)
    assert savers(url, tmp_path, 1, "die") == [-9]
    assert [entry.id for entry in library.entries()] == [before]
    assert library.report(library.save(REPORT)).title == REPORT.title


@pytest.mark.parametrize(("pragma", "cause"), [("max_page_count = 1", "full"), ("query_only = ON", "readonly")])
def test_a_full_or_read_only_disk_gives_a_message_and_can_still_be_read(pragma, cause):
    with Library.open() as library:
        saved = library.save(REPORT)
        library.engine.dispose()
        sa.event.listen(library.engine, "connect", lambda connection, _: connection.execute(f"PRAGMA {pragma}"))
        with pytest.raises(metrics.InputError, match=f"{cause}.*Nothing was changed"):
            library.save(REPORT)
        assert [entry.id for entry in library.entries()] == [saved]


def test_the_migrations_give_the_schema(library):
    with library.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), schema.metadata) == []


def test_a_newer_library_is_refused_and_left_untouched(library, url, tmp_path):
    with library.engine.begin() as connection:
        connection.execute(sa.text("UPDATE alembic_version SET version_num = '9999'"))
    before = [path.read_bytes() for path in tmp_path.glob("*.db")]
    with pytest.raises(metrics.InputError, match="newer"):
        Library.open(url)
    assert [path.read_bytes() for path in tmp_path.glob("*.db")] == before


def test_an_unreachable_server_does_not_show_its_password():
    with pytest.raises(metrics.InputError) as raised:
        Library.open("postgresql://user:hunter2@/none?host=/nonexistent")
    assert "hunter2" not in str(raised.value)


def test_the_first_version_files_always_open(library, tmp_path):
    """These fixtures are never regenerated."""
    shutil.copy(FIXTURES / "library-v1.db", tmp_path / "old.db")
    (tmp_path / "old.jsonl").write_bytes(gzip.decompress((FIXTURES / "library-v1.jsonl.gz").read_bytes()))
    transfer.load(library, tmp_path / "old.jsonl")
    reports = [Report.from_json(gzip.decompress((FIXTURES / "report-v1.json.gz").read_bytes()))]
    with Library.open(f"sqlite:///{tmp_path / 'old.db'}") as old:
        for opened in (old, library):
            entries = opened.entries()
            assert [entry.task for entry in entries] == ["multiclass", "regression", "binary"]
            assert opened.sign_offs(entries[-1].id)[0].comment == "Kept for good"
            reports += [opened.report(entry.id) for entry in entries]
    assert reports[0].panel.text("recall.value") == reports[3].panel.text("recall.value") == "66.8%"
    assert all(export.render(report, kind) for report in reports[:4] for kind in export.FORMATS)


def test_a_report_of_format_1_opens_whole_and_in_its_own_words():
    def is_within(old, new):
        if isinstance(old, dict):
            return all(key in new and is_within(value, new[key]) for key, value in old.items())
        return len(old) == len(new) and all(map(is_within, old, new)) if isinstance(old, list) else old == new

    lines = gzip.decompress((FIXTURES / "library-v1.jsonl.gz").read_bytes()).splitlines()[1:]
    for saved in (json.loads(line)["report"] for line in lines):
        report = Report.from_json(json.dumps(saved).encode())
        saved["panel"]["cautions"] = saved["panel"].pop("risks")
        assert is_within(saved | {"format": 2}, json.loads(report.to_json()))
        assert (report.status, report.sections[-1].kind) == (saved["result"]["verdict"]["status"], "method")
        assert Report.from_json(report.to_json()) == report
