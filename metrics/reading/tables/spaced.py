"""Text whose columns are set apart by spaces."""

import re
from collections import Counter

import numpy as np

from . import numbers

_MOST_ALIGNED_BYTES = 100_000_000


def as_tabs(text: bytes, first_lines: list[bytes]) -> bytes | None:
    """With a tab between cells; None if it is one column after all."""
    last, counts = first_lines[-1].decode(errors="replace").split(), Counter(len(line.split()) for line in first_lines)
    is_even = len(counts) == 1 and len(first_lines) > 2
    if min(len(line.split()) for line in first_lines[-3:]) < 2 or not (
        is_even or any(map(numbers.looks_numeric, last))
    ):
        return None
    if not is_even and (aligned := _aligned(text)):
        return aligned
    return re.sub(rb"[ \t]+", b"\t", re.sub(rb"(?m)^[# \t]+|(?<![ \t])[ \t]+(?=\r?$)", b"", text))


def _aligned(text: bytes) -> bytes | None:
    """Cut where every line of the longest block has a space, so that a blank cell keeps its place."""
    blocks = re.split(r"\n[ \t]*\n", text.decode().replace("\r", ""))
    block = max(blocks, key=len)
    lines = block.strip("\n").split("\n")
    if len(lines) * (width := max(map(len, lines))) > min(_MOST_ALIGNED_BYTES, 4 * len(block)):
        return None
    letters = np.array([line.ljust(width) for line in lines]).view(np.uint32).reshape(len(lines), width)
    edges = np.flatnonzero(np.diff((letters != ord(" ")).any(axis=0), prepend=False, append=False)).reshape(-1, 2)
    cells = [[line[start:end].strip() for start, end in edges.tolist()] for line in lines]
    if len(edges) < Counter(len(line.split()) for line in lines).most_common(1)[0][0] - 1 or len(edges) < 2:
        return None
    above = "\n" * text.decode().replace("\r", "").partition(lines[0])[0].count("\n")
    return (above + "\n".join(map("\t".join, cells))).encode()
