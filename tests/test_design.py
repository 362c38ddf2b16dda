"""The rules of docs/architecture.md that the import linter cannot see."""

import ast
import pickle
import re
import string

import pytest
from modelready import metrics
from modelready.metrics.cli.evaluate import as_flag
from modelready.metrics.settings import TASK_OPTIONS, Settings
from modelready.metrics.tasks.catalogue import TASKS

from tests import support

TREES = {
    path.relative_to(support.ROOT).as_posix(): ast.parse(path.read_text(encoding="utf-8"))
    for folder in ("metrics", "pages")
    for path in (support.ROOT / folder).rglob("*.py")
}


def nodes(kind):
    return [(name, node) for name, tree in TREES.items() for node in ast.walk(tree) if isinstance(node, kind)]


def test_no_shared_code_tests_which_task_it_has():
    def names_a_task(node):
        return any(isinstance(part, ast.Constant) and part.value in TASKS for part in ast.walk(node))

    exempt = ("metrics/tasks/", "metrics/reading/roles/")
    found = [f"{name}:{n.lineno}" for name, n in nodes(ast.Compare) if names_a_task(n) and not name.startswith(exempt)]
    assert found == []


def test_nothing_is_looked_up_by_its_title():
    def has_title(node):
        return any(isinstance(part, ast.Attribute) and part.attr == "title" for part in ast.walk(node))

    def has_text(node):
        return any(isinstance(part, ast.Constant) and isinstance(part.value, str) for part in ast.walk(node))

    compared = [(name, n) for name, n in nodes(ast.Compare) if not any(isinstance(op, ast.In) for op in n.ops)]
    assert [f"{name}:{node.lineno}" for name, node in compared if has_title(node) and has_text(node)] == []


def test_every_template_is_a_literal_and_is_given_its_blanks():
    places = {"gettext": 0, "Message": 0, "InputError": 1, "Question": 1, "ask": 1}
    faults = []
    for name, call in nodes(ast.Call):
        if (place := places.get(getattr(call.func, "id", ""))) is None or len(call.args) <= place:
            continue
        template, given = call.args[place], {keyword.arg for keyword in call.keywords}
        if isinstance(template, ast.JoinedStr | ast.BinOp):
            faults.append(f"{name}:{call.lineno}")
        elif isinstance(template, ast.Constant) and None not in given:
            blanks = {field for _, field, _, _ in string.Formatter().parse(template.value) if field is not None}
            faults += [f"{name}:{call.lineno} {blank}" for blank in blanks - given]
    assert faults == []


def test_each_interface_words_a_remedy_in_its_own_way():
    from pages.work import labels

    with pytest.raises(metrics.InputError) as raised:
        metrics.evaluate(support.binary(), cost_miss=5, targets=["saving>=1"])
    error = pickle.loads(pickle.dumps(raised.value))
    assert (error.code, error.options) == ("needs_volume", ("monthly_cases",))
    remedies = [
        re.search(r"\((.*)\)", text)[1] for text in (str(error), *map(error.worded, (as_flag, labels.as_control)))
    ]
    assert remedies == ["`monthly_cases`", "--monthly-cases", "“Cases a month”"]
    assert set(Settings.__struct_fields__) <= set(labels.LABELS)


def test_the_tasks_between_them_take_every_task_option():
    assert set(TASK_OPTIONS) == {name for task in TASKS.values() for name in task.options}
