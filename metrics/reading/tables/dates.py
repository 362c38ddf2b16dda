"""Dates in their usual spellings. Each keeps the calendar day that it was written with."""

import re
from datetime import date, timedelta
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...errors import InputError, ask
from ...stats.estimate import Array
from . import numbers

_TIME = r"(?i)[T\s,]+(?:(?:오전|오후) )?\d{1,2}:\d\d.*$"
_YEAR_LAST = re.compile(r"(\d{1,2})([./-])(\d{1,2})\2(\d{4}|\d\d)")
_YEAR_FIRST = re.compile(r"(\d{4})\s*[./년年-]\s*(\d{1,2})(?:\s*[./월月-]\s*(\d{1,2})?\s*[.일日]?)?")
_WEEK_OR_QUARTER = re.compile(r"(?i)(\d{4})[-_ /]?(?:W(\d\d?)|Q([1-4]))")
_MONTH_NAME = re.compile(r"(?i)(?=.*\d\d).{0,14}\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\b.{0,12}")
_MOST_SPELLED = 100_000
_NO_DATE = np.datetime64("NaT", "s")
_PLACEHOLDER, _GARBLED = 1, 2


class Parsed(NamedTuple):
    times: Array
    faults: Array | None = None
    """For each cell that is no date: whether it is like "unknown" or 0000-00-00, or was meant as one."""
    places: Array | None = None
    """Given if `times` holds each different time once: every row's place in it."""

    def first_fault(self, *, forgives_strays: bool) -> int | None:
        """Many garbled cells could be a whole stretch in another spelling, so they are never forgiven."""
        if self.faults is None or not self.faults.any():
            return None
        is_garbled, rows = self.faults == _GARBLED, len(self.faults)
        if forgives_strays and is_garbled.sum() <= max(rows / 100, 1) and np.count_nonzero(self.faults) < rows / 2:
            return None
        return int(self.faults.astype(bool).argmax())


def looks_like_date(text: str) -> bool:
    day = re.sub(_TIME, "", text.strip()[:80])
    if numbers.looks_numeric(day) and day.count(".") < 2:
        return False
    return any(form.fullmatch(day) for form in (_YEAR_LAST, _YEAR_FIRST, _WEEK_OR_QUARTER, _MONTH_NAME))


def from_typed(values: pa.ChunkedArray) -> Array:
    if pa.types.is_timestamp(values.type) and values.type.tz:
        values = pc.local_timestamp(values)
    return values.cast(pa.timestamp("s"), safe=False).to_numpy()


def from_numbers(column: str, values: Array) -> Array:
    """Years, 202601, 20260131, spreadsheet day numbers, or seconds or milliseconds since 1970."""
    known = np.isfinite(values)
    low, high = values.min(where=known, initial=np.inf), values.max(where=known, initial=-np.inf)
    whole = np.where(known, values, low if known.any() else 0).astype(np.int64) if abs(high) < 1e18 else None
    if whole is not None and low >= 1800 and high <= 2200:
        times = (whole - 1970).astype("datetime64[Y]")
    elif whole is not None and low >= 10_000 and high <= 80_000:
        times = np.datetime64("1899-12-30") + whole.astype("timedelta64[D]")
    elif whole is not None and low >= 180001 and high <= 220012 and ((whole - 1) % 100 < 12).all():
        times = ((whole // 100 - 1970) * 12 + whole % 100 - 1).astype("datetime64[M]")
    elif whole is not None and low >= 18000101 and high <= 22001231:
        months = ((whole // 10_000 - 1970) * 12 + whole // 100 % 100 - 1).astype("datetime64[M]")
        times = months + (whole % 100 - 1).astype("timedelta64[D]")
    elif whole is not None and ((low >= 1e8 and high < 1e10) or (low >= 1e11 and high < 1e13)):
        times = whole.astype("datetime64[s]" if high < 1e10 else "datetime64[ms]")
    else:
        raise InputError(
            "not_a_date",
            'The numbers in "{column}" are not dates. Choose a date column, or segment by this one.',
            column=column,
        )
    return np.where(known, times.astype("datetime64[s]"), _NO_DATE)


def from_text(column: str, texts: pa.ChunkedArray, order: str | None) -> Parsed:
    try:
        texts[:100].cast(pa.timestamp("us"))
        return Parsed(from_typed(texts.cast(pa.timestamp("us"))))
    except pa.ArrowInvalid:
        pass
    days = pc.replace_substring_regex(pc.utf8_trim_whitespace(texts), _TIME, "").fill_null("")
    encoded = days.dictionary_encode().combine_chunks()
    if len(encoded.dictionary) > _MOST_SPELLED:
        return Parsed(np.full(len(texts), _NO_DATE), np.full(len(texts), _GARBLED))
    spelled, codes = encoded.dictionary.to_pylist(), encoded.indices.to_numpy()
    day_first = _is_day_first(column, spelled, order)
    parsed, faults = np.full(len(spelled), _NO_DATE), np.zeros(len(spelled), dtype=np.int8)
    for code, text in enumerate(spelled):
        try:
            if not numbers.is_gap(text):
                parsed[code] = _day(text, day_first)
        except (ValueError, OverflowError):
            faults[code] = _GARBLED if re.search("[1-9]", text) else _PLACEHOLDER
    return Parsed(parsed[codes], faults[codes] if faults.any() else None)


def from_encoded(column: str, encoded: pa.DictionaryArray, order: str | None) -> Parsed:
    """Each different text is read once."""
    codes = encoded.indices.fill_null(-1).to_numpy()
    times, faults, _ = from_text(column, pa.chunked_array([encoded.dictionary]), order)
    return Parsed(np.append(times, _NO_DATE), None if faults is None else np.append(faults, 0)[codes], codes)


def _is_day_first(column: str, spelled: list[str], order: str | None) -> bool:
    found = [match for text in spelled if (match := _YEAR_LAST.fullmatch(text))]
    if order or not found:
        return order == "day-first"
    for match in found:
        if max(int(match[1]), int(match[3])) > 12:
            return int(match[1]) > 12
    either = [match for match in found if int(match[1]) != int(match[3]) and match[2] != "."]
    if either:
        raise ask(
            "which_date_order",
            'In "{column}", is {example} written day first or month first?',
            "date_order",
            ["day-first", "month-first"],
            column=column,
            example=either[0][0],
        )
    return True


def _day(text: str, day_first: bool) -> np.datetime64:
    if match := _YEAR_LAST.fullmatch(text):
        day, month = (match[1], match[3]) if day_first else (match[3], match[1])
        year = int(match[4])
        year += 0 if year > 99 else 2000 if year < 70 else 1900
        return np.datetime64(f"{year:04}-{month:0>2}-{day:0>2}")
    if match := _YEAR_FIRST.fullmatch(text):
        return np.datetime64(f"{match[1]}-{match[2]:0>2}-{match[3] or 1:0>2}")
    if match := _WEEK_OR_QUARTER.fullmatch(text):
        if match[3]:
            return np.datetime64(f"{match[1]}-{3 * int(match[3]) - 2:02}-01")
        return np.datetime64(date.fromisocalendar(int(match[1]), 1, 1) + timedelta(weeks=int(match[2]) - 1))
    if not _MONTH_NAME.fullmatch(text):
        raise ValueError(text)
    import pandas as pd

    # Excel shows a month as "Jan-26", which would otherwise be read as a day with no year.
    return pd.Timestamp(re.sub(r"^([A-Za-z]+)[- ](\d\d)$", r"\1 20\2", text)).to_datetime64()
