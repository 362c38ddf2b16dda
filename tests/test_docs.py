"""The docs' examples run, their links lead somewhere, and they name every option and metric."""

import re
import shlex
import shutil

import pytest
from modelready.metrics.cli import build_parser, main
from modelready.metrics.tasks.catalogue import TASKS

from tests import support

PAGES = [support.ROOT / "README.md", *sorted((support.ROOT / "docs").glob("*.md"))]


def text(name):
    return (support.ROOT / "docs" / name).read_text(encoding="utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run_and_links_resolve(page, tmp_path, monkeypatch):
    shutil.copytree(support.SAMPLES, tmp_path / "assets" / "samples")
    monkeypatch.chdir(tmp_path)
    content, names = page.read_text(encoding="utf-8"), {}
    for language, code in re.findall(r"(?ms)^```(\w+)\n(.*?)^```", content):
        if language == "python":
            exec(code, names)
        elif language == "toml" and code.startswith("# modelready.toml"):
            (tmp_path / "modelready.toml").write_text(code)
        elif language == "sh":
            for line in re.findall(r"(?m)^modelready .*", code.replace("\\\n", " ")):
                arguments = shlex.split(line, comments=True)[1:]
                if arguments[:1] in (["evaluate"], ["reports"], ["links"]):
                    assert main(arguments) == 0, line
                else:
                    build_parser().parse_args(arguments)
    assert [link for link in re.findall(r"\]\(([^)#:]+)[)#]", content) if not (page.parent / link).exists()] == []


def test_every_option_is_documented(capsys):
    for command in ([], ["evaluate"], ["links"], ["reports", "list"]):
        with pytest.raises(SystemExit):
            main([*command, "--help"])
    options = set(re.findall(r"(?m)^  (--[a-z-]+)", capsys.readouterr().out))
    assert options - set(re.findall(r"--[a-z-]+", text("cli-and-api.md"))) == set()


def test_every_metric_has_its_method_documented():
    declared = {(key, metric.method) for task in TASKS.values() for key, metric in task.metrics.items()}
    assert {pair for pair in declared if "| `{}` | {} |".format(*pair) not in text("methods.md")} == set()
