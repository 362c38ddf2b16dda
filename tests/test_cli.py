import importlib.metadata
import json
import sys
import time

import pytest
from modelready import metrics
from modelready.metrics.cli import main, progress
from modelready.metrics.cli.evaluate import as_flag
from modelready.metrics.errors import Option
from modelready.metrics.settings import Settings

from tests import support

FRAUD = str(support.SAMPLES / "fraud.csv")


def test_the_command_and_python_give_the_same_result(capsys):
    assert main(["evaluate", FRAUD, "--threshold", "0.1", "--target", "recall>=60%", "--by", "channel", "--json"]) == 0
    assert (
        json.loads(capsys.readouterr().out)
        == metrics.evaluate(FRAUD, threshold=0.1, targets=["recall>=60%"], by="channel").to_dict()
    )


def test_a_model_named_like_todays_is_suggested_as_the_baseline(capsys):
    for options, is_suggested in (([], True), (["--baseline", "previous_score"], False)):
        assert main(["evaluate", FRAUD, *options]) == 0
        assert ("If previous_score is in use today" in capsys.readouterr().err) == is_suggested


@pytest.mark.parametrize(
    ("targets", "code"), [(["--target", "recall>=0.3"], 0), (["--target", "recall>=0.99"], 1), ([], 1)]
)
def test_gate(targets, code):
    assert main(["evaluate", FRAUD, "--threshold", "0.1", "--gate", *targets]) == code


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["missing.csv"], "missing.csv"),
        ([FRAUD, "--actual", "lable"], '"label"'),
        ([FRAUD, "--threshold", "nan"], "--threshold"),
        ([FRAUD, "--rate", "5"], "--rate"),
        ([FRAUD, "--cost-miss", "-1"], "--cost-miss"),
        ([FRAUD, "--cost-high", "1"], "--cost-high does not apply"),
        ([FRAUD, "--output", "report.docx"], ".pptx"),
        ([FRAUD, "--output", "no/such/folder/report.html"], "Cannot write"),
        ([FRAUD, "--config", FRAUD], "TOML"),
        ([FRAUD, "--time", "channel"], "not a date"),
    ],
)
def test_bad_options_exit_2_with_the_remedy_and_nothing_on_standard_output(arguments, named, capsys):
    assert main(["evaluate", *arguments, "--json"]) == 2
    printed = capsys.readouterr()
    assert (printed.out, named in printed.err) == ("", True), printed.err


def test_settings_saved_to_toml_judge_the_next_file_alike(tmp_path, capsys):
    config = str(tmp_path / "settings.toml")
    main(
        [
            "evaluate",
            FRAUD,
            "--goal",
            "recall>=70%",
            "--target",
            "recall>=70%",
            "--cost-miss",
            "90",
            "--save-config",
            config,
            "--json",
        ]
    )
    first = json.loads(capsys.readouterr().out)
    main(["evaluate", FRAUD, "--config", config, "--json"])
    second = json.loads(capsys.readouterr().out)
    assert [second[key] for key in ("threshold", "metrics", "verdict")] == [
        first[key] for key in ("threshold", "metrics", "verdict")
    ]
    assert metrics.evaluate(FRAUD, config=config, threshold=0.9).verdict == "not_ready"


def test_save_list_write_export_and_import(tmp_path, capsys, monkeypatch):
    def listed():
        capsys.readouterr()
        main(["reports", "list", "--json"])
        return json.loads(capsys.readouterr().out)

    assert listed() == []
    main(["evaluate", FRAUD, "--save", "--title", "Q3"])
    [entry] = listed()
    assert (entry["title"], entry["verdict"]) == ("Q3", "no_targets")
    assert (
        main(["reports", "write", entry["id"], str(tmp_path / "q3.pdf")])
        == main(["reports", "export", str(tmp_path / "all.jsonl")])
        == 0
    )
    monkeypatch.setenv("MODELREADY_HOME", str(tmp_path / "other"))
    main(["reports", "import", str(tmp_path / "all.jsonl")])
    assert listed() == [entry]


def test_a_files_control_characters_do_not_reach_the_terminal(tmp_path, capsys):
    support.binary().assign(site=["\x1b[2Jx", "y"] * 200).to_csv(tmp_path / "a.csv", index=False)
    main(["evaluate", str(tmp_path / "a.csv"), "--by", "site"])
    assert "\x1b" not in capsys.readouterr().out


def test_help_offers_every_setting_and_the_version_is_the_packages(capsys):
    for arguments in (["evaluate", "--help"], ["--version"]):
        with pytest.raises(SystemExit, match="0"):
            main(arguments)
    printed = capsys.readouterr().out
    assert all(f"  {as_flag(Option(name))} " in printed for name in Settings.__struct_fields__)
    assert printed.endswith(f"modelready {importlib.metadata.version('modelready')}\n")


@pytest.mark.parametrize(("is_terminal", "after", "shows"), [(True, 0, True), (True, 60, False), (False, 0, False)])
def test_progress_shows_only_for_long_work_on_a_terminal(monkeypatch, capsys, is_terminal, after, shows):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    monkeypatch.setattr(progress, "AFTER_SECONDS", after)
    with progress.Progress("Reading"):
        time.sleep(0.2)
    *painted, wiped, _ = ["", *capsys.readouterr().err.split("\r")]
    assert ("0:00 Reading…" in painted) == shows and not wiped.strip()


def test_a_file_that_was_written_is_named_although_the_next_one_fails(tmp_path, capsys):
    outputs = ["--output", str(tmp_path / "a.md"), "--output", str(tmp_path / "a.md" / "b.md")]
    assert main(["evaluate", str(support.SAMPLES / "fraud.csv"), *outputs]) == 2
    assert f"Wrote {tmp_path / 'a.md'}" in capsys.readouterr().err
    assert main(["links", "--url", "models.example"]) == 2
