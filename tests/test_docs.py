"""The docs' examples run, their links lead somewhere, and they name every option and metric."""

import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pandas as pd
import pytest
from modelready.metrics.cli import build_parser, main
from modelready.metrics.tasks.catalogue import TASKS

from tests import driving, support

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


@pytest.mark.parametrize(("new", "code", "verdict"), [("same", 0, "Ready"), ("worse", 1, "Not ready"), (None, 2, None)])
def test_the_pull_request_gate_posts_the_brief_and_fails_a_worse_model(tmp_path, new, code, verdict):
    frame = support.binary(5000).assign(previous_score=lambda f: f["score"])
    frame = frame.assign(score=frame["score"] ** (4 if new == "worse" else 1.001)) if new else pd.DataFrame({"a": [1]})
    frame.to_csv(tmp_path / "scores.csv", index=False)
    (tmp_path / "gh").write_text('#!/bin/sh\n[ "$1 $2 $3 $4" = "pr comment 7 --body-file" ] && cp "$5" posted')
    (tmp_path / "gh").chmod(0o755)
    path = os.pathsep.join([str(tmp_path), str(Path(driving.COMMAND).parent), os.environ["PATH"]])
    [script] = re.findall(r"(?ms)^```bash\n(.*?)^```", text("recipes.md"))
    run = subprocess.run(["bash", "-ec", script], cwd=tmp_path, env=os.environ | {"PATH": path, "PR": "7"})
    assert run.returncode == code
    assert verdict in (tmp_path / "posted").read_text() if verdict else not (tmp_path / "posted").exists()


def test_every_option_is_documented(capsys):
    for command in ([], ["evaluate"], ["links"], ["reports", "list"]):
        with pytest.raises(SystemExit):
            main([*command, "--help"])
    options = set(re.findall(r"(?m)^  (--[a-z-]+)", capsys.readouterr().out))
    assert options - set(re.findall(r"--[a-z-]+", text("cli-and-api.md"))) == set()


def test_every_metric_has_its_method_documented():
    declared = {(key, metric.method) for task in TASKS.values() for key, metric in task.metrics.items()}
    assert {pair for pair in declared if "| `{}` | {} |".format(*pair) not in text("methods.md")} == set()
