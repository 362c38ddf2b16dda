"""A project's versions, names and decisions."""

import gzip
import io

import pptx
import pytest
from modelready import metrics
from modelready.metrics import export, samples
from modelready.metrics.library import Library, transfer
from modelready.metrics.library.store import SAMPLES_HIDDEN

from tests import support

TARGETS = ["recall>=70%"]


def version(project="Churn", title="v", gap=2.0, seed=0, **options):
    return metrics.evaluate(
        support.binary(2000, gap=gap, seed=seed), project=project, title=title, targets=TARGETS, **options
    )


def test_projects_ignore_case_and_samples_and_a_move_leaves_what_was_signed(url, tmp_path):
    with Library.open(url) as library:
        samples.add_reports(library)
        ids = [library.save(version(name).report) for name in ("Card fraud", "card FRAUD", "Other")]
        signed = library.snapshot(ids[2])
        library.rename(ids[2], "Renamed", "CARD fraud")
        library.set_option(SAMPLES_HIDDEN, "yes")
        library.delete("sample-delivery-1")
        assert ([e.id for e in library.versions("card fraud")], library.projects()) == (ids[::-1], ["Card fraud"])
        assert (library.snapshot(ids[2]), library.report(ids[2]).title) == (signed, "Renamed")
        assert "Superseded" in library.for_export(ids[0]).warnings[0]
        (tmp_path / "backup").write_bytes(b"".join(transfer.dump(library)))
    with Library.open() as other:
        transfer.load(other, tmp_path / "backup")
        samples.add_reports(other)
        assert (other.entry(ids[2]).title, other.option(SAMPLES_HIDDEN), len(other.entries())) == ("Renamed", "yes", 9)


def test_a_standing_rejection_comes_first_everywhere():
    with Library.open() as library:
        report_id = library.save(version().report)
        for decision, name in (("approved", "Ana"), ("rejected", "ana"), ("approved", "Bo")):
            library.sign_off(report_id, decision, name)
        headline, history = library.entry(report_id).sign_off, library.sign_offs(report_id)
        assert headline.startswith("Rejected by ana") and "Approved by Bo" in headline and "Ana" not in headline
        deck = pptx.Presentation(io.BytesIO(export.render(library.report(report_id), "pptx", history)))
    text = " ".join(shape.text_frame.text for slide in deck.slides for shape in slide.shapes if shape.has_text_frame)
    assert text.index("Rejected by ana") < text.index("Approved by Bo") < text.index("Earlier: Approved by Ana")
    assert any("Rejected by ana" in shape.text for shape in deck.slides[0].shapes if shape.has_text_frame)


def test_what_changed_since_the_previous_version():
    assert "previous" not in version(previous="latest").to_dict()
    first = version()
    report_id, same, worse = (
        first.save(),
        version(seed=1, previous="latest"),
        version("churn", gap=0.6, seed=2, previous="latest"),
    )
    found = worse.to_dict()["previous"]
    gap = worse.metrics["recall"].value - first.metrics["recall"].value
    assert (found["id"], found["metrics"]["recall"]["difference"]) == (report_id, pytest.approx(gap))
    assert found["metrics"]["recall"]["low"] < gap < found["metrics"]["recall"]["high"] < 0
    assert (found["distribution_changed"], same.to_dict()["previous"]["distribution_changed"]) == (True, False)
    assert "No figure has changed" in str(same) and "Worse than the last version" in str(worse)
    moved = version(previous="latest", threshold=0.2)
    assert "may not be the model's doing" in " ".join(str(moved).split()) and "Better than" not in str(moved)
    assert b"The setting has moved from" in export.render(moved.report, "html")


def test_a_report_of_format_1_takes_part(tmp_path):
    (tmp_path / "old").write_bytes(gzip.decompress((support.ROOT / "tests/fixtures/library-v1.jsonl.gz").read_bytes()))
    with Library.open() as library:
        transfer.load(library, tmp_path / "old")
        ids = {entry.task: entry.id for entry in library.entries()}
    found = version(previous=ids["binary"]).to_dict()["previous"]
    assert (round(found["metrics"]["recall"]["value"], 3), found["distribution_changed"]) == (0.668, None)
    with pytest.raises(metrics.InputError, match="another task"):
        version(previous=ids["regression"]).to_dict()


def test_a_version_with_the_other_positive_class_is_not_compared():
    version().save()
    with pytest.raises(metrics.InputError, match="positive class"):
        version(previous="latest", positive="0").to_dict()
