"""What a report that is saved or sent may name."""

import numpy as np
import pandas as pd
import pytest
from modelready import metrics
from modelready.metrics.report import snapshot

from tests import support

FRAME = support.binary(400)


def sent(frame, **options):
    return metrics.evaluate(frame, **options).report.to_json().decode()


@pytest.mark.parametrize("column", ["full_name", "surname", "customerid", "MRN", "성명", "patient_name", "owner_email"])
def test_people_are_not_named_through_segments_or_filters(column):
    frame = FRAME.assign(
        **{column: ["Zq@x" if "mail" in column else "Zq", "Kv@x"[: 4 if "mail" in column else 2]] * 200}
    )
    assert "Zq" not in sent(frame, by=column) + sent(frame, where=f"{column}={frame[column][0]}")


@pytest.mark.parametrize("names", [["Ada Okoro", "Bo Lindqvist"], ["김민수", "이서연"]])
def test_full_names_are_known_by_their_shape(names):
    assert names[0] not in sent(FRAME.assign(xq=names * 200), by="xq")


@pytest.mark.parametrize("column", ["product_id", "product_code", "sku", "horizon", "store_name"])
def test_things_are_named(column):
    assert "Zq48" in sent(FRAME.assign(**{column: ["Zq48", "Kv12"] * 200}), by=column, id=column)


def test_no_group_or_period_under_five_rows_is_named():
    days = ["2025-03-03", *(f"2026-0{1 + at % 6}-10" for at in range(399))]
    frame = FRAME.assign(site=["Zq"] * 4 + ["north"] * 396, date=days)
    assert "2025-03" in str(metrics.evaluate(frame).to_dict())
    text = sent(frame, targets=["recall>=1% in every site"]) + sent(frame, where=["site=Zq", "site=north"])
    assert "Zq" not in text and "2025-03" not in text


def test_a_date_of_birth_is_no_trend():
    born = pd.Timestamp("1950-01-01") + pd.to_timedelta(np.arange(400) * 40, "D")
    assert metrics.evaluate(FRAME.assign(date_of_birth=born)).to_dict()["trend"] is None


def test_the_values_that_will_leave_are_listed():
    frame = FRAME.assign(site=["north", "south"] * 200, surname=["Zq", "Kv"] * 200, unused="x")
    _, found = snapshot.previewed(metrics.evaluate(frame, by=["site", "surname"]).evaluation)
    assert found == {"File": ["data frame"], "actual": ["0", "1"], "site": ["north", "south"]}
