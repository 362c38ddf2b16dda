"""A report as a file. Each writer is imported when it is used, so that none slows the others."""

from collections.abc import Sequence
from importlib import import_module

import msgspec

from ..errors import InputError
from ..report.model import Report, SignOff
from ..report.sign_offs import lines, objections

FORMATS = {
    "html": "text/html",
    "pdf": "application/pdf",
    "pptx": "application/vnd.openxmlformats-officedocument.presentationml.presentation",
}


def format_of(file_name: str) -> str:
    kind = file_name.rpartition(".")[2].lower()
    if kind not in FORMATS:
        raise InputError(
            "bad_file_name",
            'Cannot write "{file_name}": the name must end in .html, .pdf or .pptx.',
            file_name=file_name,
        )
    return kind


def render(report: Report, kind: str, sign_offs: Sequence[SignOff] = ()) -> bytes:
    report = msgspec.structs.replace(report, warnings=[*report.warnings, *objections(sign_offs)])
    return import_module(f".{kind}", __name__).render(report, lines(sign_offs))
