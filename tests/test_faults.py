"""A fault of the machine or the library gets a clear message, never reads as a failed gate, and loses nothing."""

import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from tests import support
from tests.driving import COMMAND

FRAUD = support.SAMPLES / "fraud.csv"
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it needs Linux's file names and devices")


def run(home, *arguments, stdout=subprocess.PIPE, **variables):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("MODELREADY_")}
    environment |= {"MODELREADY_HOME": str(home), **variables}
    done = subprocess.run([COMMAND, *arguments], stdout=stdout, stderr=subprocess.PIPE, env=environment)
    assert b"Traceback" not in done.stderr
    return done.returncode, (done.stdout or b"").decode("latin-1") + done.stderr.decode("latin-1")


def test_a_backup_is_never_replaced_by_an_empty_one_and_outlives_a_damaged_report(tmp_path):
    home, backup = tmp_path / "home", tmp_path / "backup.jsonl"
    for title in "ab":
        run(home, "evaluate", FRAUD, "--save", "--title", title)
    assert run(home, "reports", "export", backup)[0] == 0
    good = backup.read_bytes()
    assert "no library" in run(tmp_path / "hmoe", "reports", "export", backup)[1]
    run(tmp_path / "hmoe", "reports", "list")
    assert (run(tmp_path / "hmoe", "reports", "export", backup)[0], backup.read_bytes()) == (2, good)
    with closing(sqlite3.connect(home / "library.db")) as database, database:
        [[lost]] = database.execute("UPDATE snapshots SET gzipped_json = x'00' WHERE rowid = 1 RETURNING report_id")
    code, said = run(home, "reports", "export", backup)
    assert (code, lost in said, backup.read_bytes()) == (2, True, good)
    run(home, "reports", "export", tmp_path / "new.jsonl")
    assert "Added 1 reports" in run(tmp_path / "other", "reports", "import", tmp_path / "new.jsonl")[1]


def test_another_programs_database_is_left_alone(tmp_path):
    with closing(sqlite3.connect(tmp_path / "library.db")) as database, database:
        database.execute("CREATE TABLE alembic_version AS SELECT '0001' AS version_num")
    code, said = run(tmp_path, "reports", "list")
    assert (code, "another program" in said) == (2, True)


def test_a_password_stays_out_of_errors(tmp_path):
    code, said = run(tmp_path, "reports", "list", MODELREADY_DATABASE_URL="postgresql://me:top@secret@127.0.0.1:1/x")
    assert (code, "secret" in said, "%40" in said) == (2, False, True)


@on_linux
def test_a_file_name_that_is_no_valid_text(tmp_path):
    path = tmp_path / os.fsdecode(b"pr\xe9vision.csv")
    path.write_bytes(FRAUD.read_bytes())
    assert run(tmp_path, "evaluate", path, "--save", "--output", tmp_path / "r.html")[0] == 0


@on_linux
def test_output_that_cannot_be_written(tmp_path):
    with open("/dev/full", "wb") as full:  # noqa: PTH123
        assert run(tmp_path, "evaluate", FRAUD, stdout=full) == (
            2,
            "modelready: Cannot finish: No space left on device.\n",
        )
    assert run(tmp_path, "evaluate", FRAUD, "--output", tmp_path / ("x" * 300) / "r.html")[0] == 2


def test_a_minus_sign_survives_a_narrow_code_page(tmp_path):
    frame = support.regression()
    frame.assign(predicted=frame["actual"] - 50).to_csv(tmp_path / "low.csv", index=False)
    said = run(tmp_path, "evaluate", tmp_path / "low.csv", PYTHONIOENCODING="cp1252")[1]
    assert "-50" in said and "?" not in said
    assert json.loads(run(tmp_path, "evaluate", tmp_path / "low.csv", "--json", PYTHONIOENCODING="cp1252")[1])
