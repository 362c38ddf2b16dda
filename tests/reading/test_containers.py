"""Layouts, types and packings that other tools write, and small files that would take gigabytes."""

import io
import json
import subprocess
import sys
import zipfile
from datetime import timedelta

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from modelready import metrics
from modelready.metrics.reading.dataset import Dataset
from modelready.metrics.reading.tables.source import Source
from modelready.metrics.settings import Reading

from tests.reading.test_spellings import CLEAN, CONTAINERS, FRAME, TEXT, result_or_refusal, workbook
from tests.support import read, values


def saved(book):
    book.save(file := io.BytesIO())
    return file.getvalue()


def sheet():
    book = openpyxl.Workbook()
    for row in [list(FRAME), *FRAME.values.tolist()]:
        book.active.append(row)
    return book


def parquet(table, **options):
    pq.write_table(table, file := io.BytesIO(), **options)
    return file.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        "Dear all,\n" * 30 + "1, 2, 3; thanks",
        "word " * 40_000,
        "[1, 2] and [3]",
        'he said "no, thanks"',
    ],
    ids=["many lines", "200 kB", "lists", "quotes"],
)
def test_texts_in_another_column(text):
    frame = FRAME.assign(response_text=[text if at % 7 == 1 else "fine" for at in range(40)])
    assert values(read(frame[["response_text", *FRAME]].to_csv(index=False))) == CLEAN
    assert values(read(frame.to_csv(index=False, doublequote=False, escapechar="\\", quoting=2))) == CLEAN


def test_ids_that_hold_a_role_word_are_no_header():
    frame = FRAME.set_axis(["rater", "engine"], axis=1).set_axis([f"ANSWER_{at}" for at in range(40)])
    assert values(read(frame.to_csv(index_label="item"), actual="rater")) == CLEAN


def test_a_file_of_texts_without_a_header_keeps_its_first_row():
    text = "a fine film,good,good\ndull,poor,poor\nso so,good,poor\nawful,poor,poor\n"
    assert read(text, actual="column 2", predicted="column 3", positive="good").metrics["accuracy"].value == 0.75


def test_rows_that_end_like_the_header_are_data():
    text = "id,true,pred\n1,true,pred\n2,pred,pred\n3,true,true\n4,other,true\n"
    assert read(text).to_dict()["rows"]["used"] == 4


def test_aligned_text_with_a_blank_column_and_an_unknown_class():
    rows = [
        ("1:no", "1:no", "", 0.9),
        ("2:yes", "1:no", "+", 0.6),
        ("2:yes", "2:yes", "", 0.8),
        ("1:?", "2:yes", "", 0.7),
    ] * 5
    lines = [f"{at:>9} {a:>10} {p:>10} {e:>3}   {c}" for at, (a, p, e, c) in enumerate(rows, 1)]
    head = ["=== Predictions on test data ===", "", "    inst#     actual  predicted error prediction"]
    found = read("\n".join([*head, *lines, ""])).to_dict()
    assert (found["rows"], found["confusion"]) == ({"used": 15, "skipped": 5}, {"tp": 5, "fp": 0, "fn": 5, "tn": 5})
    assert found["reading"]["skipped"][0]["first_rows"][0] == 7


@pytest.mark.parametrize("kind", ["csv", "parquet"])
def test_a_folder_of_parts_on_disk_zipped_or_dropped(kind, tmp_path):
    files = {"_SUCCESS": b"", ".part-0.crc": b"\0"}
    for at, part in enumerate([FRAME[:25], FRAME[:0], FRAME[25:]]):
        files[f"part-0000{at}.{kind}"] = part.to_parquet() if kind == "parquet" else part.to_csv(index=False).encode()
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            (tmp_path / name).write_bytes(content)
            archive.writestr(f"out/{name}", content)
    assert values(metrics.evaluate(tmp_path)) == values(read(packed.getvalue())) == CLEAN
    assert Dataset.of_uploads([Source(*item) for item in files.items()]).predictions(Reading()).used_count == 40


def test_files_that_are_no_parts_are_not_pooled(tmp_path):
    for name in ("train", "lr=0.1"):
        FRAME.to_parquet(tmp_path / f"{name}.parquet")
    with pytest.raises(metrics.InputError, match="Choose one file"):
        metrics.evaluate(tmp_path)
    with pytest.raises(metrics.Question, match="sheet"):
        read(workbook(train=FRAME, test=FRAME[:10]))
    twins = [Source("part-0.parquet", part.to_parquet()) for part in (FRAME[:9], FRAME[9:])]
    assert Dataset.of_uploads(twins).predictions(Reading()).used_count == 40


def test_partitions_are_a_column(tmp_path):
    FRAME.assign(area=["N", "S"] * 20).to_parquet(tmp_path, partition_cols=["area"])
    assert metrics.evaluate(tmp_path, where="area=S").to_dict()["rows"]["used"] == 20


def test_hidden_sheets_summaries_and_merged_cells():
    book = sheet()
    book.copy_worksheet(book.active).sheet_state = "hidden"
    book.active["C1"], book.active["C2"], book.active["C32"] = "area", "North", "South"
    book.active.merge_cells("C2:C31")
    assert read(saved(book), where="area=North").to_dict()["rows"]["used"] == 30
    assert values(read(workbook(Summary=FRAME.agg(["sum", "mean"]), Rows=FRAME))) == CLEAN


def test_durations_are_seconds_however_they_are_saved():
    seconds = FRAME.round()
    frame, book = seconds.apply(pd.to_timedelta, unit="s"), openpyxl.Workbook()
    for row in [list(FRAME), *([timedelta(seconds=x) for x in row] for row in seconds.values.tolist())]:
        book.active.append(row)
    for result in (
        metrics.evaluate(frame),
        read(frame.to_parquet()),
        read(frame.to_csv(index=False)),
        read(saved(book)),
        read(frame.to_json(orient="records", date_format="iso")),
    ):
        assert values(result) == pytest.approx(values(metrics.evaluate(seconds)))


def test_zoned_json_dates_and_pandas_periods(tmp_path):
    zoned = FRAME.assign(date=["2026-03-01T01:00:00+09:00", "2026-04-01T01:00:00+09:00"] * 20)
    periods = FRAME.assign(date=pd.PeriodIndex(["2026-03", "2026-04"] * 20, freq="M"))
    periods.to_parquet(tmp_path / "p")
    code = "import sys; from modelready.metrics.cli import main; main(['evaluate', sys.argv[1], '--json'])"
    alone = json.loads(subprocess.run([sys.executable, "-c", code, tmp_path / "p"], capture_output=True).stdout)
    results = (read(zoned.to_json(orient="records", lines=True), period="month"), metrics.evaluate(periods))
    for found in (alone, *(result.to_dict() for result in results)):
        assert [period["start"] for period in found["trend"]["periods"]] == ["2026-03", "2026-04"]


UNUSUAL = {
    "view": pa.array(["a", "b"] * 20, pa.string_view()),
    "bytes": pa.array([b"\xff", b"a"] * 20),
    "map": pa.array([[("a", 1)], []] * 20, pa.map_(pa.string(), pa.int8())),
    "struct": pa.array([{"a": {"b": 1}}, None] * 20),
    "score_history": pa.array([[1.5], [2.5, 3.5]] * 20),
    "time": pa.array([1, 2] * 20, pa.time32("s")),
    "country": pa.array(["PT"] * 40),
    "sides": pa.array([{"left": [1], "right": [2]}] * 40),
    "null": pa.nulls(40),
    "half": pa.array(np.ones(40, np.float16)),
    "uuid": pa.array([b"0" * 16, b"1" * 16] * 20, pa.uuid()),
}


@pytest.mark.parametrize("name", [*UNUSUAL, "band", "object"])
def test_an_unused_column_of_any_type_stops_nothing(name):
    if name in UNUSUAL:
        sources = [Source("p", parquet(pa.table({**FRAME, name: UNUSUAL[name]})))]
    else:
        frame = FRAME.assign(xq=pd.cut(FRAME["actual"], 3) if name == "band" else [{1: 2}, object(), 3j, "\ud800"] * 10)
        sources = [frame]
    for source in sources:
        result = metrics.evaluate(source, where="actual>0")
        assert values(result) == CLEAN and result.report and len(result.worst_rows()) == 40


def swollen(kind):
    rows = FRAME.to_dict("records")
    if kind == "deep":
        return b'{"actual":1,"s":"]]","x":' + b'["]",' * 20_000 + b"1" + b"]" * 20_000 + b"}"
    if kind in ("nested keys", "keys in lists", "keys"):
        extra = {"nested keys": lambda at: {"x": {f"k{at}": 1}}, "keys in lists": lambda at: {"x": [{f"k{at}": 1}]}}
        own = extra.get(kind, lambda at: {f"k{at % 4900}": 1})
        return "\n".join(json.dumps(rows[at % 40] | own(at)) for at in range(20_000)).encode()
    if kind == "far cell":
        (book := sheet()).active["XFD1000000"] = "x"
        return saved(book)
    if kind == "shared strings":
        with (
            zipfile.ZipFile(io.BytesIO(saved(sheet()))) as plain,
            zipfile.ZipFile(packed := io.BytesIO(), "w", 8) as archive,
        ):
            cells = "".join(f'<row r="{at}"><c r="A{at}" t="s"><v>0</v></c></row>' for at in range(1, 100_000))
            own = {
                "xl/sharedStrings.xml": f"<sst><si><t>{'x' * 30_000}</t></si></sst>",
                "xl/worksheets/sheet1.xml": f"<worksheet><sheetData>{cells}</sheetData></worksheet>",
            }
            for name in {*plain.namelist(), *own}:
                archive.writestr(name, own.get(name) or plain.read(name))
        return packed.getvalue()
    if kind == "dictionary":
        long = pa.DictionaryArray.from_arrays(np.zeros(100_000, np.int32), ["x" * 100_000])
        return parquet(pa.table({"actual": np.ones(100_000), "note": long}), store_schema=False)
    return (TEXT + "1," * 4900 + "\n" + "1,2\n" * 70_000).encode()


@pytest.mark.skipif(sys.platform != "linux", reason="the memory cap is set the Linux way")
@pytest.mark.parametrize(
    "kind", ["deep", "nested keys", "keys in lists", "keys", "far cell", "shared strings", "dictionary", "one wide row"]
)
def test_a_small_file_is_read_or_refused_under_a_memory_cap(kind, tmp_path):
    (tmp_path / "small").write_bytes(swollen(kind))
    code = (
        "import resource, sys; resource.setrlimit(resource.RLIMIT_DATA, (10**9, 10**9)); from modelready.metrics.cli"
        " import main; sys.exit(main())"
    )
    command = [sys.executable, "-c", code, "evaluate", tmp_path / "small"]
    run = subprocess.run(command, capture_output=True, text=True, env={"OPENBLAS_NUM_THREADS": "1"})
    assert (run.returncode, "limit of" in run.stderr) == (
        (0, False) if kind in ("nested keys", "keys in lists") else (2, True)
    ), run.stderr


@settings(max_examples=300, derandomize=True)
@given(st.sampled_from(sorted(set(CONTAINERS) - {"excel", "csv pasted into excel"})), st.data())
def test_a_damaged_file_gives_a_result_or_a_refusal(kind, data):
    content = bytearray(CONTAINERS[kind].encode() if isinstance(CONTAINERS[kind], str) else CONTAINERS[kind])
    scraps = st.sampled_from(
        [b"", b'"', b"\n", b"\r", b"\\", b"[", b"{", b"}", b",", b"\0", b"\xff", b"  ", b"e999", b"-"]
    )
    for _ in range(data.draw(st.integers(1, 4))):
        at = data.draw(st.integers(0, len(content)))
        content[at : at + data.draw(st.sampled_from([0, 1, 1, 30]))] = data.draw(scraps)
    result_or_refusal(bytes(content))
