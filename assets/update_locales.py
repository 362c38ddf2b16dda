"""Brings every catalogue in assets/locales up to date: make messages [NEW=code]"""

import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path

from babel.messages import Catalog, extract, pofile

from metrics import language, samples

ROOT = Path(__file__).parents[1]
_KEYWORDS: dict[str, tuple[int, ...] | None] = {
    **dict.fromkeys(("gettext", "_", "N_", "Message")),
    **dict.fromkeys(("ngettext", "Plural"), (1, 2)),
    **dict.fromkeys(("InputError", "Question", "ask"), (2,)),
}
_SOURCES = [
    *((pattern, "python") for pattern in ("app.py", "metrics/**.py", "pages/**.py")),
    ("assets/templates/*.html", "jinja2.ext:babel_extract"),
]


def _of_samples(entry: object) -> Iterator[str]:
    if isinstance(entry, dict):
        for key, value in entry.items():
            yield from [value] if key in samples.WORDED else _of_samples(value)
    elif isinstance(entry, list):
        yield from (text for item in entry for text in _of_samples(item))


def template() -> Catalog:
    """Every message in the source."""
    found = Catalog(project="ModelReady", fuzzy=False)
    for file, _, text, comments, _ in extract.extract_from_dir(
        ROOT, _SOURCES, keywords=_KEYWORDS, comment_tags=["Translators:"], strip_comment_tags=True
    ):
        found.add(text, locations=[(file, 0)], auto_comments=comments)
    listed = "assets/samples/samples.toml"
    for text in _of_samples(tomllib.loads((ROOT / listed).read_text(encoding="utf-8"))):
        found.add(text, locations=[(listed, 0)])
    return found


def update(code: str) -> None:
    """A changed message comes back marked as fuzzy, with the translation of its likeliest forerunner."""
    path, about = (
        language.FOLDER / f"{code}.po",
        dict.fromkeys(("version", "msgid_bugs_address", "last_translator"), "-"),
    )
    catalogue = Catalog(code, header_comment="# ModelReady", project="ModelReady", fuzzy=False, **about)
    if path.exists():
        with path.open("rb") as file:
            catalogue = pofile.read_po(file)
    catalogue.update(template(), update_creation_date=False)
    for message in catalogue:
        message.flags.discard("python-format")  # Babel takes "5% of" for a blank
    with path.open("wb") as file:
        pofile.write_po(file, catalogue, width=120, ignore_obsolete=True, include_lineno=False)


if __name__ == "__main__":
    for code in (*language.available()[1:], *sys.argv[1:]):
        update(code)
