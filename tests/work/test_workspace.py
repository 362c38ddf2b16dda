"""The analyst's work, without a page."""

from functools import partial

import numpy as np
import pandas as pd
import pytest

from metrics.errors import InputError
from metrics.expressions import parse_number
from metrics.reading.dataset import Dataset
from metrics.reading.tables.source import Source
from metrics.settings import Settings
from pages.work import typed
from pages.work.desks import Desks
from pages.work.workspace import Workspace
from tests import support

BINARY, REGRESSION = support.binary(600), support.regression(600)


def data(frame, name="a.csv"):
    return Dataset([Source(name, frame.to_csv(index=False).encode())])


def opened(frame=BINARY, space=None, **settings):
    space = space or Workspace()
    space.open(data(frame))
    return changed(space, **settings)


def changed(space, **changes):
    space.request(**changes)
    space.settle()
    return space


def entered(space, text, changes):
    space.enter("field", text, changes)
    space.settle()
    return space.refusals.get("field")


def slid(space, text, move="1"):
    space.hear({"slider": {"id": move, "topic": space.panel.topic, "value": {"text": text, "unit": ""}}})


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("25,000", 25000),
        ("2,5", 2.5),
        ("0,125", 0.125),
        ("1.234,5", 1234.5),
        ("1.234", 1.234),
        ("25 000", 25000),
        ("$1,234.50", 1234.5),
        ("2,5 %", 0.025),
        ("−３", -3),
        ("1.000.000", 1e6),
    ],
)
def test_one_parser_reads_every_number(text, number):
    assert parse_number(text, "threshold") == Settings().changed(threshold=text).threshold == number


@pytest.mark.parametrize("text", ["1,2,3", "12,34.5", "five", "", "nan", "1e999"])
def test_what_is_no_number_is_refused(text):
    with pytest.raises(InputError):
        parse_number(text, "threshold")


@pytest.mark.parametrize(
    ("name", "text"), [("cost_miss", "lots"), ("cost_miss", "5%"), ("monthly_cases", "2.5"), ("rate", "150%")]
)
def test_a_refusal_keeps_the_text_speaks_plainly_and_loses_no_other_change(name, text):
    space = opened()
    space.enter("field", text, lambda typed: {name: typed})
    slid(space, "0.3")
    space.settle()
    refusal = space.refusals["field"]
    assert (refusal.typed, space.evaluation.at, space.message) == (text, 0.3, None)
    assert not any(word in refusal.text for word in ("--", "`", "float", "int"))


def test_a_move_is_applied_once_and_even_after_the_panel_was_rebuilt():
    space = opened()
    said = {"slider": {"id": "1", "topic": space.panel.topic, "value": {"text": "0.3", "unit": ""}}}
    changed(space, cost_miss=5).hear(said)
    assert (changed(space).evaluation.at, space.settings.cost_miss, space.panel.heard) == (0.3, 5, "1")
    changed(space, threshold=0.7).hear(said)
    assert changed(space).evaluation.at == 0.7
    opened(space=space).hear({"slider": said["slider"] | {"id": "2"}})
    assert changed(space).evaluation.at == 0.5


def test_a_share_that_may_be_a_fraction_is_a_question_and_a_target_can_be_edited():
    space = opened(targets=["precision>=10%"])
    recall = space.evaluation.metrics["recall"]

    def add(text, old=None):
        return typed.with_target(space.evaluation, typed.target(recall, text), old)

    assert entered(space, "0.7", add).choices == ("70%", "0.7%")
    assert entered(space, "70", add) is None
    assert entered(space, "72,5", partial(add, old=space.settings.targets[1])) is None
    assert [target.text for target in space.settings.targets] == ["precision>=10%", "recall>=72.5%"]


def test_a_double_click_removes_one_target():
    space = opened(targets=["recall>=99%", "precision>=99%", "f1>=1%"])
    for _ in range(2):
        space.remove_target(space.settings.targets[0])
        space.settle()
    assert len(space.settings.targets) == 2


def test_the_low_limit_is_never_misread_or_erased():
    space = opened(REGRESSION, tolerance="25,000")
    assert space.evaluation.at == 25_000
    assert "percent" in entered(space, "10%", lambda text: typed.low_limit(space.evaluation, text)).text
    entered(space, "300", lambda text: typed.low_limit(space.evaluation, text))
    changed(space, **typed.margin_holding(space.evaluation, 0.6, in_percent=False))
    errors = REGRESSION["predicted"] - REGRESSION["actual"]
    assert space.settings.tolerance_low.size == 300
    assert errors.between(-300, space.evaluation.at).mean() == pytest.approx(0.6, abs=0.01)
    assert (
        "No margin" in entered(space, "", lambda _: typed.margin_holding(space.evaluation, 0.99, in_percent=False)).text
    )


def test_the_second_model_has_its_own_worst_rows():
    space = opened(BINARY.assign(b_score=1 - BINARY["score"]))
    space.cache["worst_rows"] = first = space.evaluation.worst_rows(5).tolist()
    assert changed(space, model="b_score").cache == {} and space.evaluation.worst_rows(5).tolist() != first


def test_the_baseline_stays_where_it_was_while_the_slider_moves():
    space = changed(opened(BINARY.assign(old_score=BINARY["score"] ** 2), threshold=0.3), baseline="old_score")
    slid(space, "0.7")
    assert (changed(space).evaluation.at, space.evaluation.lead.today.threshold) == (0.7, 0.3)
    changed(space, targets=[f"recall>={typed.against_today(space.evaluation.metrics['recall'], 'no worse', '2')}"])
    assert (space.settings.targets[0].text, changed(space, baseline=None).settings.targets) == (
        "recall>=baseline-2%",
        (),
    )


def test_every_change_and_every_file_can_be_undone_and_redone():
    space = changed(opened(targets=["recall>=50%"]), goal="best-f1")
    chosen = space.evaluation.at
    space.open(data(pd.DataFrame({"a": ["x"]}), "wrong.csv"))
    assert changed(space).question
    space.undo()
    assert (changed(space).evaluation.at, space.evaluation.lead.suggestion.goal.text) == (chosen, "best-f1")
    space.undo()
    assert (changed(space).evaluation.at, len(space.settings.targets)) == (0.5, 1)
    space.redo()
    assert changed(space).evaluation.at == chosen
    assert [step.files for step in changed(space, threshold=0.2).earlier_files()] == ["wrong.csv"]


def test_a_file_for_the_other_page_displaces_nothing_for_good():
    here, there = opened(threshold=0.2), opened(REGRESSION, tolerance=7)
    there.take_over(opened(REGRESSION[:100], here))
    assert (changed(here).evaluation.at, there.evaluation.sample.cases) == (0.2, 100)
    there.undo()
    assert changed(there).evaluation.at == 7


@pytest.mark.parametrize(
    ("frame", "stays", "aside"),
    [
        (BINARY, {"cost_miss", "targets"}, ["Tolerance", "Segment by", "mae<=3", "Positive class"]),
        (support.multiclass(), {"targets"}, ["Cost of a miss"]),
    ],
)
def test_kept_settings_that_do_not_fit_are_named_and_block_nothing(frame, stays, aside):
    space, kept = Workspace(), {"tolerance": 3, "by": "gone", "positive": "zebra", "cost_miss": 5}
    space.open(data(frame), Settings().changed(**kept, targets=["mae<=3", "recall>=50%"]))
    space.settle()
    assert set(space.settings.given) == stays and all(name in space.message[0] for name in aside)


def test_what_one_file_set_aside_is_named_after_a_reload_and_returns_with_the_next():
    whole, wanted = BINARY.assign(area=np.arange(len(BINARY)) % 3), ["recall>=50% in every area"]
    space = opened(whole, targets=wanted, by="area")
    space.open(data(whole.drop(columns="area")), space.settings_to_keep)
    (space := changed(space, threshold=0.3).copy()).settle()
    assert space.settings.targets == () and wanted[0] in space.message[0]
    space.open(data(whole), space.settings_to_keep)
    assert [target.text for target in changed(space).settings.targets] == wanted
    assert (space.settings.by, space.message) == (("area",), None)


def test_a_removed_targets_field_does_not_bring_it_back():
    space = opened(targets=["recall>=70%", "precision>=90%"])
    removed, other = space.settings.targets
    space.remove_target(removed)
    assert typed.with_target(changed(space).evaluation, removed, instead_of=removed) == {"targets": [other]}


def test_a_kept_tolerance_makes_no_regression_of_classes():
    space, stars = Workspace(), np.arange(100) % 5
    space.open(data(pd.DataFrame({"actual": stars, "predicted": stars})), Settings().changed(tolerance=1))
    assert changed(space).evaluation.task.key == "multiclass"


class World:
    def __init__(self):
        self.now, self.connected = 0.0, set()
        self.desks = Desks(self.connected.__contains__, lambda: self.now)

    def visit(self, owner, session):
        self.now += 1
        self.connected.add(session)
        return changed(self.desks.of(owner, session).spaces["classification"])

    def wait(self, seconds):
        self.now += seconds
        return self.desks.tidy()


def test_a_reload_returns_to_that_tabs_work_and_nobody_else_does():
    world = World()
    opened(space=world.visit("ana", "first"), threshold=0.1)
    changed(world.visit("ana", "second"), threshold=0.2)
    assert world.visit("ana", "first").evaluation.at == 0.1
    world.visit("ana", "second")
    world.connected.remove("first")
    assert world.visit("ana", "reloaded").evaluation.at == 0.1
    assert [world.visit(owner, session).step.dataset for owner, session in (("bo", "x"), ("bo", "second"))] == [
        None
    ] * 2


def test_two_tabs_that_wake_as_new_sessions_each_get_one_desk():
    world = World()
    for session, threshold in (("a", 0.1), ("b", 0.2)):
        opened(space=world.visit("ana", session), threshold=threshold)
    world.connected.clear()
    world.wait(900)
    assert {world.visit("ana", session).evaluation.at for session in "cd"} == {0.1, 0.2}


def test_data_goes_an_hour_after_its_visitor_and_the_settings_stay():
    world = World()
    opened(space=world.visit("ana", "first"), threshold=0.1)
    assert not world.wait(9000)
    world.connected.clear()
    assert (world.wait(3500), world.wait(200)) == (False, True)
    space = world.visit("ana", "later")
    assert (space.step.files, space.step.dataset) == ("a.csv", None)
    assert opened(space=space).evaluation.at == 0.1


def test_over_the_budget_earlier_files_go_first_and_shown_ones_never():
    world = World()
    left = opened(space=opened(space=world.visit("ana", "gone")))
    shown = opened(space=world.visit("bo", "here"))
    world.connected.remove("gone")
    world.desks.most_bytes = 1.5 * left.dataset.bytes_held
    assert world.wait(1) and (left.earlier_files(), bool(left.step.dataset)) == ([], True)
    world.desks.most_bytes = 0
    assert world.wait(1) and (left.step.dataset, bool(shown.evaluation)) == (None, True)
