"""Finding the table among titles, units, blank rows and totals."""

import math
import re
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...errors import InputError
from ...language import N_, Message, Plural
from ...stats.estimate import Array
from .. import vocabulary
from . import label_sets, numbers
from .table import Table, as_text, is_typed_number

HEAD_ROWS = 80
_MOST_TITLE_ROWS = 40
_MOST_FOOTER_ROWS = 8
_MOST_PIVOT_ROWS = 200_000
_MOST_SUBTOTALS = 2_000
_TOTALS = N_("Row {row:,} holds totals and was left out.")


@dataclass(frozen=True)
class Header:
    names: list[str] | None
    body_start: int
    notes: tuple[Message, ...] = ()


def find_header(head: list[list[str]]) -> Header:
    """From a file's first rows: the column names, and the first row of data."""
    rows = [[cell.strip() for cell in row] for row in head]
    filled = [index for index, row in enumerate(rows) if any(row)]
    if not filled:
        raise InputError("no_rows", "The file is empty: it has no rows.")
    widest = Counter(sum(map(bool, rows[index])) for index in filled[len(filled) // 2 :]).most_common(1)[0][0]
    full = [index for index in filled if sum(map(bool, rows[index])) >= max(min(2, widest), 0.6 * widest)]
    body = [rows[index] for index in full[len(full) // 3 :]]
    numeric = [column for column in range(min(max(map(len, body)), 200)) if _is_numeric(body, column)]
    seen = Counter((column, cell.casefold()) for row in rows for column, cell in enumerate(row))

    def among_numbers(index: int) -> tuple[int, int]:
        """How many numbers, and how many other texts, a row has where the data has numbers."""
        cells = [rows[index][c] for c in numeric if c < len(rows[index]) and not numbers.is_gap(rows[index][c])]
        found = sum(map(numbers.looks_numeric, cells))
        return found, len(cells) - found

    shapes = Counter((column, _shape(cell)) for row in rows for column, cell in enumerate(row[:200]))

    def roles(index: int) -> int:
        """Not counting ids such as RESPONSE_1, or sentences that happen to hold such a word."""
        cells = ((c, cell) for c, cell in enumerate(rows[index]) if len(cell) < 50 and vocabulary.has_role(cell))
        names = {cell for c, cell in cells if shapes[c, _shape(cell)] <= max(seen[c, cell.casefold()], 2)}
        return len({name for name in names if name.casefold() != "true" or not _has_false(seen)})

    def is_new(index: int) -> bool:
        return any(seen[c, cell.casefold()] == 1 for c, cell in enumerate(rows[index]) if cell and c not in numeric)

    def recurs(index: int) -> bool:
        """A class does, further down its column, and a name does not unless the whole header is repeated."""
        copies = sum(row == rows[index] for row in rows)
        return any(seen[c, cell.casefold()] > copies for c, cell in enumerate(rows[index]) if cell and c not in numeric)

    candidates, data_rows = list[int](), 0
    for index in full[:_MOST_TITLE_ROWS]:
        found, texts = among_numbers(index)
        is_data = recurs(index) or (
            bool(candidates) and found > texts and sum(map(bool, rows[candidates[-1]])) >= widest
        )
        if texts > found or (not is_data and roles(index) > (0 if is_new(index) or texts else 1)):
            candidates.append(index)
            data_rows = 0
        elif not numeric and index == full[0] and is_new(index) and not is_data:
            candidates.append(index)
        elif (data_rows := data_rows + 1) >= 4:
            break
    if not candidates and _counts_columns(rows[full[0]], body):
        candidates = [full[0]]
    if not candidates:
        return Header(None, full[0], (Message("The file has no header row."), *_title_note(filled, full[0])))

    def merit(index: int) -> tuple[int, bool, int]:
        after_blank = index > 0 and not any(rows[index - 1])
        return len(set(rows[index]) - {""}) + 2 * roles(index), after_blank, -index

    chosen = max(candidates, key=merit)
    notes, start = _title_note(filled, chosen), chosen + 1
    if numeric and start < len(rows) - 1 and among_numbers(start)[0] == 0 and _is_units_row(rows[start], numeric, seen):
        start += 1
        notes = (*notes, Message("Row {row}, under the header, holds units and was left out.", row=start))
    return Header(rows[chosen], start, notes)


def _shape(cell: str) -> str:
    return re.sub(r"\d+", "0", cell[:60].casefold())


def _has_false(seen: Counter[tuple[int, str]]) -> bool:
    return any(cell == "false" for _, cell in seen)


def _is_numeric(body: list[list[str]], column: int) -> bool:
    cells = [row[column] for row in body[-15:] if column < len(row) and not numbers.is_gap(row[column])]
    return bool(cells) and 2 * sum(map(numbers.looks_numeric, cells)) >= len(cells)


def _counts_columns(row: list[str], body: list[list[str]]) -> bool:
    """pandas names unnamed columns 0, 1, 2."""
    names = row[1:] if not row[0] else row
    if names != [str(column) for column in range(len(names))]:
        return False
    return not row[0] or any(all("." in cells[c] for cells in body[1:] if c < len(cells)) for c in range(len(row)))


def _is_units_row(row: list[str], numeric: list[int], seen: Counter[tuple[int, str]]) -> bool:
    if set(row) - {""} == {"-"} and all(row[column] for column in numeric if column < len(row)):
        return True
    texts = [(column, cell) for column, cell in enumerate(row) if not numbers.is_gap(cell)]
    return any(column in numeric for column, _ in texts) and all(seen[c, cell.casefold()] == 1 for c, cell in texts)


def _title_note(filled: list[int], first: int) -> tuple[Message, ...]:
    above = sum(index < first for index in filled)
    note = Plural("Left out {n} row above the table.", "Left out {n} rows above the table.", above)
    return (note,) if above else ()


def trimmed(table: Table, text: bytes = b"") -> Table:
    """Without blank rows, repeats of the header, and totals or remarks at the end. `text` is what it was read from."""
    blank = _rows_like(table, dict.fromkeys(table.columns, ""))
    if has_sets := label_sets.fill(table):  # blank cells are then a case, though an empty line is none
        empty = [number for number, line in enumerate(text.splitlines(), 1) if not line.strip(b" ")]
        blank = blank[np.isin(table.row_numbers[blank], empty)]
    named = [name for name in table.columns if not re.fullmatch(r"index|column \d+|.* \(\d+\)", name)]
    repeats = _rows_like(table, {name: name for name in named[::-1]})
    notes = [Message("Left out {count:,} repeats of the header.", count=len(repeats))] if len(repeats) else []
    keep = np.ones(len(table), dtype=bool)
    keep[blank] = keep[repeats] = False
    if not (kept := int(keep.sum())):
        raise InputError("no_rows", "The file has a header but no rows of data.")
    table = table.sliced(0, kept) if keep[:kept].all() else table.take(keep)
    for _ in range(_MOST_FOOTER_ROWS):
        if len(table) < 2 or has_sets or not (template := _footer_note(table)):
            break
        notes.append(Message(template, row=table.row_numbers[-1]))
        table = table.sliced(0, len(table) - 1)
    if len(totals := _subtotals(table)):
        rows = ", ".join(map(str, table.row_numbers[totals][:10])) + (" …" if len(totals) > 10 else "")
        notes.append(Message("Left out totals in row {rows}.", rows=rows))
        table = table.take(~np.isin(np.arange(len(table)), totals))
    return table.noted(*notes)


def _subtotals(table: Table) -> Array:
    """Rows among the data that say "total" and do add up their neighbours. "Colgate Total" is a product."""
    pattern, names = rf"(?i)(^|\s)({'|'.join(sorted(vocabulary.VALUES['total']))})(:?\s*$|\s)", list(table.columns)
    marked = np.zeros(len(table), dtype=bool)
    for name in names[:3] if len(table) <= _MOST_PIVOT_ROWS else ():
        if not is_typed_number(table.columns[name]):
            marked |= pc.match_substring_regex(table.text(name), pattern).fill_null(False).to_numpy()
    rows, adds_up = np.flatnonzero(marked), np.zeros(int(marked.sum()), dtype=bool)
    for name in names[:50] if 0 < len(rows) <= _MOST_SUBTOTALS else ():
        try:
            values = np.nan_to_num(table.numbers(name)) if table.is_numeric(name) else np.zeros(len(table))
        except InputError:
            continue
        if np.count_nonzero(values[rows]) == 0 or len(np.unique(values)) <= 2:  # flags add up by chance
            continue
        # A row that only happens to say "total" belongs to its block, so each sum runs from the last true total.
        running, start = np.append(0, np.cumsum(values)), 0
        for place, row in enumerate(rows.tolist()):
            end = rows[place + 1] if place + 1 < len(rows) else len(table)
            sums = [running[row] - running[start]] if row - start > 1 or adds_up[:place].any() else []
            sums += [running[stop] - running[row + 1] for stop in (end, len(table)) if stop - row > 2]
            adds_up[place] |= values[row] != 0 and any(math.isclose(values[row], s, rel_tol=1e-5) for s in sums)
            start = row + 1 if adds_up[place] else start
    return rows[adds_up]


def _rows_like(table: Table, cells: dict[str, str]) -> Array:
    """The positions of rows with these cells. Each column narrows the last, so a clean file costs one pass."""
    found: pa.Array | None = None
    for name, wanted in cells.items():
        column = table.columns[name] if found is None else table.columns[name].take(found)
        if pa.types.is_dictionary(column.type):
            if not any(pc.any(pc.equal(pc.utf8_trim_whitespace(c.dictionary), wanted)).as_py() for c in column.chunks):
                return np.array([], dtype=int)
            column = as_text(column)
        if pa.types.is_string(column.type) or pa.types.is_large_string(column.type):
            spellings = pa.array([wanted, f" {wanted}", f"{wanted} ", f" {wanted} "], column.type)
            alike = pc.is_in(column, spellings) if wanted else pc.or_(pc.equal(column, ""), pc.ascii_is_space(column))
            alike = alike.fill_null(not wanted)
        elif wanted:
            return np.array([], dtype=int)
        else:
            alike = column.is_null()
        hits = pc.indices_nonzero(alike.combine_chunks())
        found = hits if found is None else found.take(hits)
        if not len(found):
            break
    return np.array([], dtype=int) if found is None else found.to_numpy().astype(int)


def _footer_note(table: Table) -> str | None:
    """What to say of the last row, if it is not data."""
    row = {name: (as_text(column[-1:])[0].as_py() or "").strip() for name, column in table.columns.items()}
    filled = {name: cell for name, cell in row.items() if not numbers.is_gap(cell)}

    def is_unique(name: str) -> bool:
        return pc.sum(pc.equal(pc.utf8_trim_whitespace(table.text(name)), row[name])).as_py() == 1

    def says(kind: str) -> list[str]:
        texts = {name: cell.casefold().rstrip(": ").removeprefix("grand ") for name, cell in filled.items()}
        return [name for name, text in texts.items() if text in vocabulary.VALUES[kind] and is_unique(name)]

    if says("total"):
        return _TOTALS
    first = next(iter(table.columns))
    if len(row) > 1 and list(filled) == [first] and not numbers.looks_numeric(row[first]):
        is_remark = table.is_numeric(first) or " " in row[first] or row[first].startswith("```")
        if is_remark and is_unique(first):
            return N_("Row {row:,} holds a remark and was left out.")
    figures = [name for name, cell in filled.items() if numbers.looks_numeric(cell)]
    for name in says("statistic"):  # "Average" may be a class, and "Max" a customer
        above = {
            cell.strip().casefold()
            for cell in as_text(table.columns[name][-_MOST_FOOTER_ROWS:-1]).fill_null("").to_pylist()
        }
        follows_total = any(cell.removeprefix("grand ") in vocabulary.VALUES["total"] for cell in above)
        is_sparse = any(table.is_numeric(other) for other in row if other not in figures)
        if figures and (follows_total or is_sparse or _sums_up(table, figures, mean=True)):
            return N_("Row {row:,} holds a summary and was left out.")
    return _TOTALS if len(figures) > 1 and _sums_up(table, figures, mean=False) else None


def _sums_up(table: Table, columns: list[str], *, mean: bool) -> bool:
    """Whether, in each of these columns, the last row equals the sum (or mean) of those above."""
    above = len(table) - 1
    if not columns or above < (1 if mean else 5):
        return False
    try:
        if not mean and above > 1000 and not _towers(table, columns[-2:]):
            return False
        for name in columns:
            values = table.numbers(name)
            expected = np.nansum(values[:-1]) / (above if mean else 1)
            if not (mean or abs(expected) > 1) or not np.isclose(values[-1], expected, rtol=5e-3 if mean else 1e-4):
                return False
    except InputError:
        return False
    return True


def _towers(table: Table, columns: list[str]) -> bool:
    """A total is larger than the rows before it, which is far cheaper to check than the sums."""
    near = table.sliced(len(table) - 50, len(table))
    sizes = (np.nan_to_num(np.abs(near.numbers(name))) for name in columns)
    return all(size[-1] > size[:-1].max() for size in sizes)
