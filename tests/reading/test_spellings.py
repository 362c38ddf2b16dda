"""A file as people really save it gives the result of a clean one, or a message that names the cause."""

import csv
import gzip
import io
import json
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from modelready import metrics
from modelready.metrics import export
from modelready.metrics.reading.tables import delimited
from sklearn import metrics as sk

from tests import support
from tests.support import read, values

FRAME = support.regression(40)
CLEAN = values(metrics.evaluate(FRAME))
TEXT = FRAME.to_csv(index=False)
NUMBERS = {
    "plain": str,
    "exponent": "{:.10e}".format,
    "thousands": "{:,.2f}".format,
    "comma": lambda x: str(x).replace(".", ","),
    "european": lambda x: f"{x:,.2f} €".translate(str.maketrans(",.", ".,")),
    "french": lambda x: f"{x:,.2f}".replace(",", "\xa0").replace(".", ","),
    "swiss": lambda x: f"CHF {x:,.2f}".replace(",", "'"),
    "accounting": lambda x: f"(${-x:,.2f})" if x < 0 else f"${x:,.2f}",
    "numpy": "[{}]".format,
    "torch": "tensor([{}], device='cuda:0')".format,
    "repr": "np.float64({})".format,
    "padded": "  {} ".format,
}


@given(
    seed=st.integers(0, 999),
    rows=st.integers(6, 130),
    spelling=st.sampled_from(sorted(NUMBERS)),
    separator=st.sampled_from(",;\t|"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    case=st.sampled_from([str.upper, str.title, " {} ".format]),
    extras=st.sets(st.sampled_from(["title", "blank", "total", "index", "gzip", "repeat"])),
)
def test_any_spelling_reads_back(seed, rows, spelling, separator, encoding, line_end, quoting, case, extras):
    frame = (support.regression(rows, seed=seed) - 2500).round(2)
    lines = [[case(name) for name in frame]] + [[NUMBERS[spelling](x) for x in row] for row in frame.values.tolist()]
    if "index" in extras:
        lines = [[str(at - 1) if at else "", *line] for at, line in enumerate(lines)]
    if "total" in extras:
        lines.append(["Total"] * ("index" in extras) + [NUMBERS[spelling](round(x, 2)) for x in frame.sum()])
    if "repeat" in extras:
        lines.insert(4, lines[0])
    if "blank" in extras:
        lines.insert(3, [])
    if "title" in extras:
        lines[:0] = [["Forecast review"], ["Exported", "2026-01-05"], []]
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=line_end, quoting=quoting).writerows(lines)
    data = text.getvalue().encode(encoding)
    assert values(read(gzip.compress(data) if "gzip" in extras else data)) == values(metrics.evaluate(frame))


def workbook(**sheets):
    file = io.BytesIO()
    with pd.ExcelWriter(file, engine="openpyxl") as writer:
        for name, frame in sheets.items():
            frame.to_excel(writer, sheet_name=name, index=False, startrow=2)
    return file.getvalue()


def zipped(text):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("predictions.csv", text)
    return file.getvalue()


CONTAINERS = {
    "parquet": FRAME.to_parquet(),
    "json lines": FRAME.to_json(orient="records", lines=True),
    "json lines, types changing": "\n".join(
        json.dumps({"actual": a, "predicted": str(p) if at % 2 else p})
        for at, (a, p) in enumerate(FRAME.values.tolist())
    ),
    "json array": FRAME.to_json(orient="records"),
    "json by column": FRAME.to_json(),
    "zip": zipped(TEXT),
    "excel": workbook(Notes=pd.DataFrame({"about": ["x"]}), Results=FRAME),
    "csv pasted into excel": workbook(Sheet=pd.DataFrame({"actual,predicted": TEXT.splitlines()[1:]})),
    "csv saved as one column": "".join(f'"{line}"\n' for line in TEXT.splitlines()),
    "numpy.savetxt": "# " + TEXT.replace(",", " "),
    "R's write.table": "actual,predicted\n" + FRAME.set_axis(range(1, 41)).to_csv(header=False),
    "units row": TEXT.replace("\n", "\nkg,kg\n", 1),
    "dashes for units": TEXT.replace("\n", "\n-,-\n", 1),
    "remark and spaces": TEXT.replace("\n", "\n   \n", 3) + "Exported by the planning team\n",
    "trailing separators": TEXT.replace("\n", ",\n").replace("predicted,", "predicted"),
}


@pytest.mark.parametrize("kind", CONTAINERS)
def test_containers(kind):
    result = read(CONTAINERS[kind])
    assert (values(result), result.to_dict()["rows"]["skipped"]) == (CLEAN, 0)


def test_several_likely_sheets_are_a_question():
    book = workbook(Old=FRAME * 2, New=FRAME)
    with pytest.raises(metrics.Question, match="`sheet`"):
        read(book)
    assert values(read(book, sheet="new")) == CLEAN


def test_no_header():
    frame = support.binary(60)
    assert values(read(frame[["score", "actual"]].to_csv(header=False, index=False))) == values(metrics.evaluate(frame))
    assert values(read(FRAME.to_csv(header=False, index=False), actual="column 1")) == CLEAN


@pytest.mark.parametrize(
    ("label", "encoding", "options"),
    [
        ("사기", "cp949", {}),
        ("Größe", "cp1252", {}),
        ("£ °C", "utf-8", {}),
        ("Loë Lîdü-Goçmâvé", "utf-8", {}),
        ("사기", "utf-16", {}),
        ("不正", "shift_jis", {}),
        ("广州分行", "gb18030", {}),
        ("мошенничество", "cp1251", {}),
        ("£5", "cp1252", {}),
        ("Łódź", "cp1250", {"encoding": "cp1250"}),
    ],
)
def test_encodings(label, encoding, options):
    frame = support.binary(60)
    text = frame.assign(actual=frame["actual"].map({0: "ok", 1: label})).to_csv(index=False)
    assert read(text.encode(encoding), **options).to_dict()["positive"] == label


@pytest.mark.parametrize(
    "ending", ["", "\n\n", "5000,NA,0.5,EU,2026-02-01\n", "5000,1, 50%,EU,\n", "Total,,,,\n", "5000,1\n"]
)
def test_the_quick_way_of_reading_large_files_changes_nothing(ending, monkeypatch):
    frame = support.binary(900).assign(
        region=["EU", "NA", " eu"] * 300, date=[f"{day}/1/2026" for day in range(1, 31)] * 30
    )
    text, options = frame.to_csv(index_label="id") + ending, {"by": "region", "where": "region!=NA"}
    plain = read(text, **options).to_dict()
    monkeypatch.setattr(delimited, "_TYPED_BYTES", 0)
    assert read(text, **options).to_dict() == plain


def test_a_late_accent_in_a_large_file():
    text = support.regression(600_000).assign(town="Paris").to_csv(index=False) + "1.5,2.5,Besançon\n"
    assert read(text.encode("cp1252")).evaluation.predictions.table.categories("town").names == ("Besançon", "Paris")


def test_one_label_has_many_spellings():
    assert read("actual,predicted\n1,1.0\n1e+00,[1]\n0,0.0\n-0,1\n").metrics["accuracy"].value == 0.75
    assert read("actual,predicted\nTRUE,true\nFalse,false\nｔｒｕｅ,FALSE\n").to_dict()["confusion"] == {
        "tp": 1,
        "fp": 0,
        "fn": 1,
        "tn": 1,
    }


def test_gaps_are_counted_with_reason_and_row_and_only_in_the_columns_used():
    text = "title\nactual,predicted,note\n1.5,2,\n\n2,NA,x\n#N/A,3,x\n4,inf,x\n5,,x\n6,6.5,NaN\n"
    found = read(text).to_dict()
    assert found["rows"] == {"used": 2, "skipped": 4}
    assert [(item["first_rows"], item["reason"].split()[-1]) for item in found["reading"]["skipped"]] == [
        ([6], '"actual"'),
        ([5, 7, 8], '"predicted"'),
    ]


def test_a_dash_among_flags_is_a_gap_and_na_beside_eu_is_a_class():
    assert read("actual,score\n-,0.9\n1,0.8\n0,0.1\n").to_dict()["rows"] == {"used": 2, "skipped": 1}
    assert read("actual,predicted\nNA,EU\nEU,EU\nAPAC,NA\nNA,NA\n").metrics["accuracy"].value == 0.5


@pytest.mark.parametrize("layout", ["first", "subtotals", "statistics"])
def test_totals_anywhere_are_left_out_but_not_a_product_called_total(layout):
    rows = FRAME.assign(item=["Colgate Total", *(f"item {at}" for at in range(39))])[["item", "actual", "predicted"]]

    def summary(name, part, how="sum"):
        return pd.DataFrame([{"item": name, **part[["actual", "predicted"]].agg(how).round(2)}])

    parts = {
        "first": [summary("Total", rows), rows],
        "subtotals": [
            rows[:15],
            summary("North Total", rows[:15]),
            rows[15:],
            summary("South Total", rows[15:]),
            summary("Grand Total", rows),
        ],
        "statistics": [
            rows,
            summary("Total", rows),
            summary("Average", rows, "mean"),
            pd.DataFrame([{"item": "MAPE", "predicted": 0.1}]),
        ],
    }
    assert values(read(pd.concat(parts[layout]).to_csv(index=False))) == CLEAN


def test_none_and_average_are_classes():
    found = read("actual,predicted\nNone,None\nGood,None\nPoor,Poor\nGood,Good\nAverage,Average\n").to_dict()
    assert (found["rows"]["used"], found["metrics"]["accuracy"]["value"]) == (5, 0.8)


def test_an_ambiguous_decimal_mark_is_asked_unless_the_file_shows_it():
    text = "actual;predicted\n1.234;1.300\n2.500;2.400\n"
    with pytest.raises(metrics.Question, match="`decimal`"):
        read(text)
    assert read(text, decimal="comma").metrics["mae"].value == 83
    assert read(text + "3.000;3.001,5\n").metrics["max_error"].value == 100
    assert read(text.replace(";", ",")).metrics["mae"].value == pytest.approx(0.083)


@pytest.mark.parametrize(
    "form",
    [
        "%Y-%m-%d",
        "%Y-%m-%dT23:30:00-05:00",
        "%Y/%m/%d",
        "%d/%m/%Y",
        "%m/%d/%y 3:04 PM",
        "%d.%m.%Y",
        "%d %b %Y",
        "%B %d, %Y",
        "%Y%m%d",
        "%Y년 %m월 %d일",
        "serial",
        "epoch",
    ],
)
def test_dates(form):
    days = pd.Series(pd.date_range("2026-01-20", periods=40))
    counted = {
        "serial": (days - pd.Timestamp("1899-12-30")).dt.days,
        "epoch": (days - pd.Timestamp("1970-01-01")).dt.days * 86400,
    }
    text = FRAME.assign(date=counted[form] if form in counted else days.dt.strftime(form)).to_csv(index=False)
    periods = read(text, period="month").to_dict()["trend"]["periods"]
    assert [(p["start"], p["rows"]) for p in periods] == [("2026-01", 12), ("2026-02", 28)]


def test_day_or_month_first_is_asked_only_when_the_dates_are_wanted():
    text = FRAME.assign(date=["01/02/2026", "03/04/2026"] * 20).to_csv(index=False)
    assert read(text).to_dict()["trend"] is None
    with pytest.raises(metrics.Question, match="`date_order`"):
        read(text, time="date")
    assert (
        read(text, time="date", date_order="day-first", period="day").to_dict()["trend"]["periods"][0]["start"]
        == "2026-02-01"
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        ("actual,predicted\n", "no rows"),
        (TEXT + "5,about 7\n", r'"predicted", row 42: "about 7".*Correct it'),
        (TEXT + '5,"1,5"\n', "row 42"),
        (TEXT + "5,6,7\n", "Row 42 has more cells"),
        ('actual,predicted,note\n1.5,2,"open\n3,4,x\n', "Row 2 opens a quote"),
        ('actual,predicted,note\n1.5,2,"a\n3,4,x\n3,4,x\n3,4,x\n5,6,b"\n7,8,x\n', "Row 2 has a stray quote"),
        (TEXT + "5,1e300\n", "too large"),
        ('actual\n"\n', "quote"),
        ('actual,predicted\n",1\n' + "2,3\n" * 9, "quote"),
        (gzip.compress(TEXT.encode())[:-30], "cut short"),
        (FRAME.to_parquet()[:-30], "cut short"),
        (b"%PDF-1.7\n\x00\x01\x02\x81\x8d", "not a table"),
    ],
)
def test_refusals_name_the_cause(content, cause):
    with pytest.raises(metrics.InputError, match=cause):
        read(content)


def test_a_frame_edited_afterwards_does_not_change_the_result():
    frame = FRAME.copy()
    result = metrics.evaluate(frame)
    frame.loc[:, "predicted"] = 0.0
    assert result.metrics["mae"].value == pytest.approx(sk.mean_absolute_error(FRAME["actual"], FRAME["predicted"]))


def result_or_refusal(content):
    try:
        result = read(content)
    except metrics.InputError as error:
        assert len(str(error)) > 20
    else:
        json.dumps(result.to_dict(), allow_nan=False)
        assert str(result) and export.render(result.report, "html")


@given(
    st.sampled_from(
        [b"", b"\x1f\x8b", b"PK\x03\x04", b"PAR1", b"\xd0\xcf\x11\xe0", b'{"', b"\xff\xfe", b"actual,score\n"]
    ),
    st.binary(max_size=200),
)
def test_arbitrary_bytes_give_a_result_or_a_refusal(start, rest):
    result_or_refusal(start + rest)


NAMES = [
    "actual",
    "label",
    "score",
    "predicted",
    "p0",
    "p1",
    "prob_a",
    "prob_b",
    "date",
    "id",
    "model",
    "x",
    "",
    "confidence",
]
CELLS = [
    "0",
    "1",
    "2",
    "0.5",
    "0.9",
    "-3.5",
    "1e50",
    "1e-300",
    "a",
    "b",
    "",
    "NA",
    "1,5",
    "[0.1 0.9]",
    "2026-01-05",
    "Total",
    '"',
    "5%",
    "true",
]


@given(st.data(), st.lists(st.sampled_from(NAMES), min_size=1, max_size=5), st.integers(0, 14), st.sampled_from(",;"))
def test_arbitrary_tables_give_a_result_or_a_refusal(data, names, rows, separator):
    pools = [data.draw(st.lists(st.sampled_from(CELLS), min_size=1, max_size=4)) for _ in names]
    lines = [names] + [[data.draw(st.sampled_from(pool)) for pool in pools] for _ in range(rows)]
    result_or_refusal("\n".join(map(separator.join, lines)))


def test_a_stray_label_can_be_left_out_and_does_not_split_the_spellings_of_yes():
    frame = support.binary(600)
    words = np.array([["No", "N"], ["yes", "Y"]])[frame["actual"], frame.index % 2]
    messy = frame.assign(actual=np.where(frame.index < 6, "pending", words))
    with pytest.raises(metrics.Question) as raised:
        metrics.evaluate(messy)
    leave_out, *against_the_rest = raised.value.answers.values()
    assert support.values(metrics.evaluate(messy, **leave_out)) == support.values(metrics.evaluate(frame[6:]))
    found = metrics.evaluate(messy, task="binary", positive="yes").to_dict()["confusion"]
    assert len(against_the_rest) == 3 and found["tp"] + found["fn"] == frame["actual"][6:].sum()


def test_a_large_file_with_decimal_commas_reads_as_a_small_one(tmp_path):
    """Its predictions could be read in two ways, but the other column shows the mark."""
    frame = support.regression(150_000)
    frame = frame.assign(
        actual=(frame["actual"] / 1000).round(4), predicted=(1 + frame["predicted"].abs() / 1e4).round(3)
    )
    frame.assign(predicted=frame["predicted"].map("{:.3f}".format).str.replace(".", ",")).to_csv(
        tmp_path / "large.csv", sep=";", decimal=",", index=False
    )
    assert metrics.evaluate(tmp_path / "large.csv").metrics["mae"].value == pytest.approx(
        (frame["actual"] - frame["predicted"]).abs().mean()
    )
