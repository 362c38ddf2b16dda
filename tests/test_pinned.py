"""The samples' JSON and panel text stay as they are while the code moves."""

import gzip
import json

import pytest
from modelready import metrics
from modelready.metrics import samples

from tests import support

PINNED = support.ROOT / "tests" / "fixtures" / "pinned.json.gz"


def current():
    found = {}
    for sample in samples.available():
        for place, more in enumerate([{}, *(report["settings"] for report in sample.reports)]):
            result = metrics.evaluate(support.SAMPLES / sample.file, **sample.settings | more)
            found[f"{sample.file} {place}"] = {"json": result.to_dict(), "panel": result.report.panel.slots}
    return json.loads(json.dumps(found))


def leaves(value, path=""):
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(item, f"{path}/{key}")
    else:
        yield path, value


def same(new, old):
    """A sentence after a colon now keeps its capital."""
    return new.lower() == old.lower() if isinstance(old, str) else new == pytest.approx(old)


def test_nothing_that_was_there_has_changed():
    now, then = dict(leaves(current())), dict(leaves(json.loads(gzip.decompress(PINNED.read_bytes()))))
    assert {path: (now.get(path), old) for path, old in then.items() if not same(now.get(path), old)} == {}
