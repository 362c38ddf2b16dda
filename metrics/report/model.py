"""What a report is made of. Saved reports are these types as JSON, so a change here needs a new `FORMAT`."""

import math
from collections import defaultdict
from itertools import count, groupby, takewhile
from typing import Any, Literal, NamedTuple

import msgspec
from msgspec import Struct

from ..errors import InputError
from ..language import ENGLISH, N_, current, gettext, ngettext, utc_day
from . import format1
from .numerals import Shown

FORMAT = 2

Colour = Literal["main", "second", "third", "fourth", "fifth", "sixth", "muted", "good", "bad"]
COLOURS: dict[Colour, str] = {
    "main": "#2f7fd1",
    "second": "#e08a00",
    "third": "#b569a6",
    "fourth": "#3aa7b8",
    "fifth": "#8c6d46",
    "sixth": "#7668d6",
    "muted": "#8791a0",
    "good": "#009e73",
    "bad": "#d55e00",
}
"""Told apart with any colour vision, and visible on light and dark."""
TONES: dict[str, Colour] = {"ready": "good", "not_ready": "bad", "not_proven": "second", "no_targets": "muted"}
Coordinates = list[float | None]


class Axis(Struct, omit_defaults=True):
    title: str
    low: float
    high: float
    percent: bool = False
    labels: list[str] = []
    """Names for the positions 0, 1, 2 and so on."""


class Series(Struct, omit_defaults=True):
    """ "band" spans `low` to `high` along x; "ranges" draws them across, with a dot at x; "heat" shades `cells`."""

    kind: Literal["line", "area", "dots", "band", "ranges", "heat"]
    name: str
    x: Coordinates
    y: Coordinates
    colour: Colour = "main"
    dashed: bool = False
    low: Coordinates = []
    high: Coordinates = []
    cells: list[Coordinates] = []
    """Shades from 0 to 1, one list for each y."""
    texts: list[list[str]] = []


class Marker(Struct):
    """A shape that follows the slider. Each frame holds its points as x, y, x, y…; one frame serves every stop."""

    kind: Literal["dot", "line", "area"]
    frames: list[list[float]]

    def points(self, stop: int) -> list[tuple[float, float]]:
        frame = self.frames[min(stop, len(self.frames) - 1)]
        return list(zip(frame[::2], frame[1::2], strict=True))


class Chart(Struct, tag="chart", omit_defaults=True):
    key: str
    kind: Literal["curve", "scatter", "histogram", "ranges", "timeline", "matrix"]
    title: str
    x: Axis
    y: Axis
    series: list[Series]
    markers: list[Marker] = []
    wide: bool = False


class Text(Struct, tag="text"):
    text: str
    tone: Literal["lead", "plain", "note", "caution"] = "plain"


class TableBlock(Struct, tag="table", omit_defaults=True):
    key: str
    title: str
    columns: list[str]
    rows: list[list[str]]
    text_columns: list[int] = msgspec.field(default_factory=lambda: [0])
    """The rest hold numbers."""
    marked: list[int] = []
    """Rows to draw attention to."""
    is_technical: bool = False
    """Holds tests or p-values, which a printed report keeps for its appendix."""
    is_key: bool = False
    """Belongs in a summary that leaves the other tables out."""
    numbers: list[list[list[float]]] = []
    """For each cell, the number or the two ends of a range that it shows rounded."""

    def __post_init__(self) -> None:
        if any(isinstance(cell, Shown) for row in self.rows for cell in row):
            self.numbers = [
                [[n for n in getattr(cell, "numbers", ()) if math.isfinite(n)] for cell in row] for row in self.rows
            ]


Block = Text | TableBlock | Chart
SectionKind = Literal["finding", "setting", "rows", "method"]
"""It answers a question about the model, helps to set the slider, lists rows, or says how the figures were made."""


class Section(Struct):
    key: str
    kind: SectionKind
    title: str
    blocks: list[Block]

    @property
    def finding(self) -> str:
        return next((b.text for b in self.blocks if isinstance(b, Text) and b.tone == "lead"), self.title)


class Slider(Struct):
    label: str
    stops: list[float]
    shown: list[str]
    """Each stop as it is typed, without the unit."""
    unit: str
    start: int
    ready: list[bool]
    unset_option: str | None = None
    """While the slider stands at a starting value: the option that would set it."""

    def place(self, stop: int) -> float:
        """As a share of the slider's length."""
        return round(stop / max(len(self.stops) - 1, 1), 4)

    @property
    def passing_stops(self) -> list[tuple[int, int]]:
        """The first and last of each stretch that passes."""
        runs = (list(run) for is_ready, run in groupby(range(len(self.ready)), self.ready.__getitem__) if is_ready)
        return [(run[0], run[-1]) for run in runs]

    @property
    def passing(self) -> list[tuple[float, float]]:
        return [(self.place(first), self.place(last)) for first, last in self.passing_stops]


class Card(Struct):
    key: str
    name: str
    headline: bool
    asks_for: str | None = None
    """An option that the analyst can fill in on the card."""


class Marks(NamedTuple):
    """A drawn target, as places from 0 to 100 along its track."""

    passes_from: float | None = None
    passes_to: float | None = None
    low: float | None = None
    high: float | None = None
    value: float | None = None
    today: float | None = None

    def as_slot(self) -> str:
        """What is missing is put off the track, so that a style sheet can place every mark alike."""
        return " ".join(f"{-99 if place is None else place:.1f}" for place in self)

    @staticmethod
    def of_slot(text: str) -> "Marks":
        return Marks(*(place if place >= 0 else None for place in map(float, text.split())))


class Bar(NamedTuple):
    name: str
    value: str
    length: float
    """From 0 to 100."""


class Brief(Struct):
    """The parts of the manager's screen that the slider leaves alone. The rest are the panel's slots."""

    tested_on: str
    no_risks: str
    """What it says where there is none."""
    question: str = ""
    """What the slider asks."""
    ends: list[str] = []
    """What its two ends stand for."""
    weakest: str = ""
    """The title of its list of classes, if it has one."""


class Panel(Struct):
    """All that moves with the slider, precomputed. Each slot holds its text at every stop, or one text for all."""

    slider: Slider | None
    slots: dict[str, list[str]]
    cards: list[Card]
    targets: list[str]
    classes: list[str]
    """The negative and the positive class, if there is a two-by-two matrix."""
    charts: list[Chart]
    cautions: list[str]
    """What would mislead. The risks follow the slider, so they are slots."""
    brief: Brief | None = None
    """Every report has one. The analyst's own panel does without."""

    @property
    def start(self) -> int:
        return self.slider.start if self.slider else 0

    @property
    def setting(self) -> str:
        """Where the slider stands, in words."""
        if (slider := self.slider) is None:
            return ""
        unit = slider.unit if slider.unit == "%" else f" {slider.unit}"
        return f"{slider.label} {slider.shown[slider.start]}{unit}".replace("± ", "±").strip()

    @property
    def heading(self) -> str:
        """The verdict, never without its risks."""
        return " · ".join(filter(None, [self.text("verdict.title"), self.text("risks.count")]))

    @property
    def risk_slots(self) -> list[str]:
        return self._numbered("risk", "")

    @property
    def figure_slots(self) -> list[str]:
        return self._numbered("figure", ".value")

    @property
    def bar_slots(self) -> list[str]:
        return self._numbered("bar", ".name")

    @property
    def bars(self) -> list[Bar]:
        return [Bar(part["name"], part["value"], float(part["length"])) for part in map(self.parts, self.bar_slots)]

    @property
    def brief_moves(self) -> bool:
        """Whether the slider changes any figure on the brief. Otherwise it belongs with the evidence."""
        return self.slider is not None and (
            bool(self.slider.ready) or any(len(self.slots[f"{slot}.value"]) > 1 for slot in self.figure_slots)
        )

    @property
    def draws_today(self) -> bool:
        marks = (text for slot in self.target_slots for text in self.slots.get(f"{slot}.marks", ()))
        return any(Marks.of_slot(text).today is not None for text in marks)

    @property
    def target_slots(self) -> list[str]:
        """Unmet ones first."""
        order = ("missed", "unproven", "met")
        return sorted(self._numbered("target", ".standing"), key=lambda s: order.index(self.text(f"{s}.standing")))

    def _numbered(self, kind: str, part: str) -> list[str]:
        return list(takewhile(lambda slot: slot + part in self.slots, (f"{kind}{place}" for place in count())))

    def parts(self, slot: str) -> dict[str, str]:
        """The texts of "target0.name", "target0.result" and so on, at the analyst's setting."""
        own = (name for name in self.slots if name.startswith(f"{slot}."))
        return defaultdict(str, {name.partition(".")[2]: self.text(name) for name in own})

    @property
    def risks(self) -> list[str]:
        """At the analyst's setting, worst first."""
        return [text for slot in self.risk_slots if (text := self.text(slot))]

    def text(self, slot: str) -> str:
        """At the analyst's setting."""
        texts = self.slots.get(slot, [""])
        return texts[min(self.start, len(texts) - 1)]


def rows_read(used: int, skipped: int) -> str:
    rows = ngettext("{n:,} row", "{n:,} rows", used)
    return gettext("{rows}, {skipped:,} skipped", rows=rows, skipped=skipped) if skipped else rows


class Origin(Struct):
    name: str
    sha256: str


_DECISIONS = {
    "approved": N_("Approved by {name} ({check})"),
    "rejected": N_("Rejected by {name} ({check})"),
    "changes": N_("Changes requested by {name} ({check})"),
}


class SignOff(Struct):
    decision: Literal["approved", "rejected", "changes"]
    name: str
    verified: bool
    comment: str
    created: str

    @property
    def headline(self) -> str:
        check = gettext("verified name") if self.verified else gettext("typed name, not verified")
        return gettext(_DECISIONS[self.decision], name=self.name, check=check)

    @property
    def summary(self) -> str:
        return f"{self.headline}, {utc_day(self.created)}" + (f": {self.comment}" if self.comment else "")


class Report(Struct, kw_only=True):
    format: int
    title: str
    project: str
    author: str
    recommendation: str
    created: str
    task: str
    status: Literal["ready", "not_ready", "not_proven", "no_targets"]
    rows: int
    skipped: int
    scope: list[str]
    """The filters and weights, and which of several models this is."""
    mapping: list[tuple[str, str]] = []
    """Which column was read as what."""
    suggestion: str = ""
    """How the threshold was chosen."""
    warnings: list[str] = []
    """For an export, above the verdict: what has happened since it was saved."""
    key_figure: str
    sources: list[Origin]
    settings: dict[str, Any]
    result: dict[str, Any]
    panel: Panel
    sections: list[Section]
    language: str = ENGLISH
    translations: dict[str, msgspec.Raw] = {}
    """In the library: the whole report again in each other language, as it was worded when it was saved."""

    def localised(self) -> "Report":
        """In the language that is in use, if it was saved in that."""
        return Report.from_json(bytes(found)) if (found := self.translations.get(current.get())) else self

    @property
    def day(self) -> str:
        return utc_day(self.created)

    @property
    def byline(self) -> str:
        project = self.project if self.project != self.title else ""
        parts = (
            project,
            self.author,
            self.day,
            ", ".join(source.name for source in self.sources),
            *self.scope,
            rows_read(self.rows, self.skipped),
        )
        return " · ".join(filter(None, parts))

    @property
    def brief(self) -> Brief:
        assert self.panel.brief is not None
        return self.panel.brief

    @property
    def falls_short(self) -> bool:
        return self.status in ("not_ready", "not_proven")

    @property
    def has_baseline(self) -> bool:
        return bool(self.result.get("baseline"))

    @property
    def cautions(self) -> list[str]:
        """With those of the first cards, such as a hollow accuracy."""
        return list(dict.fromkeys([*self.panel.cautions, *self.result.get("cautions", ())]))

    @property
    def subtitle(self) -> str:
        """The byline, without what only an analyst would look for."""
        return " · ".join(filter(None, [self.brief.tested_on, self.author, self.day]))

    def to_json(self) -> bytes:
        return msgspec.json.encode(self, enc_hook=str)

    @staticmethod
    def from_json(data: bytes) -> "Report":
        try:
            version = msgspec.json.decode(data, type=_Versioned).format
            if version > FORMAT:
                raise InputError(
                    "newer_format",
                    "This report was saved by a newer ModelReady (format {version}). Upgrade to open it.",
                    version=version,
                )
            if version == 1:
                return msgspec.convert(format1.upgraded(msgspec.json.decode(data)), Report)
            return msgspec.json.decode(data, type=Report)
        except (msgspec.DecodeError, LookupError, TypeError, AttributeError) as error:
            raise InputError(
                "damaged_report", "This is not a readable ModelReady report: {cause}.", cause=str(error)
            ) from None


class _Versioned(Struct):
    format: int
