"""The files that outputs are made from."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path

from ..report.model import COLOURS

FOLDER = Path(__file__).resolve().parents[2] / "assets"


@cache
def text(name: str) -> str:
    return (FOLDER / name).read_text(encoding="utf-8")


def styles() -> str:
    colours = "".join(f"--{name}: {colour};" for name, colour in COLOURS.items())
    return f".mr {{ {colours} }}\n" + "".join(text(f"panel/{name}.css") for name in ("panel", "brief", "present"))


def script() -> str:
    return text("panel/panel.js") + text("panel/present.js")


def plotly_script() -> Path:
    """The plotly.js that the installed Plotly ships, so that nothing is fetched."""
    spec = find_spec("plotly")
    assert spec is not None and spec.origin is not None
    return Path(spec.origin).parent / "package_data" / "plotly.min.js"
