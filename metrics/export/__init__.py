"""A report as a file. Each writer is imported when it is used, so that none slows the others."""

from collections.abc import Sequence
from importlib import import_module

from ..errors import InputError
from ..language import using
from ..report.model import Report, SignOff
from ..report.sign_offs import with_objections

FORMATS = {
    "html": "text/html",
    "pdf": "application/pdf",
    "pptx": "application/vnd.openxmlformats-officedocument.presentationml.presentation",
    "md": "text/markdown",
}
_WRITERS = {"md": "markdown", "pptx": "slides"}


def format_of(file_name: str) -> str:
    kind = file_name.rpartition(".")[2].lower()
    if kind not in FORMATS:
        raise InputError(
            "bad_file_name",
            'Cannot write "{file_name}": the name must end in .html, .pdf, .pptx or .md.',
            file_name=file_name,
        )
    return kind


def render(report: Report, kind: str, sign_offs: Sequence[SignOff] = ()) -> bytes:
    writer = import_module(f".{_WRITERS.get(kind, kind)}", __name__)
    with using(report.language):
        return writer.render(with_objections(report, sign_offs), sign_offs)
