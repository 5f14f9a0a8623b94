"""scripts/nightly from end to end, with two shards."""

import json
import os
import shutil
import subprocess

import pytest
from conftest import BINARY, ROOT, correct, faulty, urldiff


@pytest.fixture
def nightly(tmp_path):
    def run(*arguments, status, **variables):
        settings = {"ENGINE": "embedded", "TIME": "1h", "RUNS": "3000", "SEED": "1", "OPS": "parse"}
        environment = {
            **os.environ,
            **settings,
            "GITHUB_STEP_SUMMARY": str(tmp_path / "summary.md"),
            **variables,
        }
        environment["PATH"] = os.path.dirname(environment.pop("URLDIFF")) + os.pathsep + environment["PATH"]
        (tmp_path / "summary.md").write_text("")
        done = subprocess.run(
            [ROOT / "scripts/nightly", *arguments],
            cwd=tmp_path,
            env=environment,
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode == status, done.stdout + done.stderr
        return (tmp_path / "summary.md").read_text()

    return run


def alerts(folder):
    return json.loads((folder / "urldiff-nightly/out/report.sarif").read_text())["runs"][0]["results"]


@pytest.mark.parametrize("engine", ["embedded", "cargo-fuzz"])
def test_green_against_the_baseline(nightly, tmp_path, engine):
    assert "nothing new" in nightly("all", "2", status=0, ENGINE=engine)
    assert (
        alerts(tmp_path) == []
        and "parse.host.ipv4-number" in (tmp_path / "urldiff-nightly/out/report.html").read_text()
    )
    assert len(list((tmp_path / "urldiff-nightly/kept/corpus/work/parse").iterdir())) > 100


def test_red_with_a_planted_fault_until_it_is_accepted(nightly, tmp_path):
    options = ["--parsers", "mine", "--worker", f"mine={faulty('scheme-rejects-plus')}"]
    assert "acceptance.mine.unexplained" in nightly("all", "2", *options, status=1)
    assert (
        alerts(tmp_path) and len(list((tmp_path / "urldiff-nightly/kept/corpus/work/parse").iterdir())) > 100
    )
    assert "acceptance.mine.unexplained" in nightly("all", "2", *options, status=1, RUNS="600", SEED="2")
    urldiff(tmp_path, "merge", "urldiff-nightly/out/results", status=1)
    assert "acceptance.mine.unexplained" in nightly("pull-request", *options, status=1)
    urldiff(tmp_path, "accept", "--all", "--reason", "known")
    nightly("all", "2", *options, status=0)
    mended = ["--parsers", "mine", "--worker", f"mine={correct()}"]
    assert "Fixed since your catalog was committed" in nightly("all", "2", *mended, status=0)
    assert "0 changed" in nightly("pull-request", *options, status=0)


def test_a_night_runs_the_audits_and_notices_a_fix(nightly, tmp_path):
    (tmp_path / "urldiff.toml").write_text('[[audit]]\ncheck = "python:urls.py:allows"\nuse = "url"\n')
    (tmp_path / "urls.py").write_text("def allows(url):\n    return url.startswith('https://a.example')\n")
    assert "audit.host-allowlist" in nightly("all", "2", status=1, RUNS="6000")
    urldiff(tmp_path, "merge", "urldiff-nightly/out/results", status=1)
    (tmp_path / "urls.py").write_text("def allows(url):\n    return url.startswith('https://a.example/')\n")
    assert "Fixed since your catalog was committed" in nightly("all", "2", status=0, RUNS="6000")


def test_the_catalog_is_where_the_configuration_says(nightly, tmp_path):
    (tmp_path / "urldiff.toml").write_bytes(
        b'\xef\xbb\xbfdir = "my results" # here\r\n[fuzz]\r\njobs = 1\r\n'
    )
    (tmp_path / "my results").mkdir()
    options = ["--parsers", "mine", "--worker", f"mine={faulty('scheme-rejects-plus')}"]
    nightly("all", "1", *options, status=1)
    urldiff(tmp_path, "merge", "urldiff-nightly/out/results", status=1)
    urldiff(tmp_path, "accept", "--all", "--reason", "known")
    assert (tmp_path / "my results/reports").is_dir()
    nightly("all", "1", *options, status=0)


def test_a_failed_night_leaves_no_report_of_an_earlier_one(nightly, tmp_path):
    nightly("all", "1", status=0, RUNS="100")
    nightly("all", "1", "--worker", "mine=false", status=3)
    assert not (tmp_path / "urldiff-nightly/out").exists()
    assert (tmp_path / "urldiff-nightly/previous/summary.md").exists()


def test_a_lost_shard_is_no_pass_and_costs_no_corpus(nightly, tmp_path):
    nightly("search", "1/2", status=0)
    assert nightly("conclude", "2", status=3).startswith("**Only 1 of 2 shards")
    kept = set((tmp_path / "urldiff-nightly").rglob("*"))
    assert "Only 0 of 2 shards" in nightly("conclude", "2", status=3)
    assert len(kept) > 100 and kept == set((tmp_path / "urldiff-nightly").rglob("*"))


def test_shards_of_another_count_and_a_mistyped_folder_are_no_pass(nightly, tmp_path):
    for shard in ("1/4", "3/4"):
        nightly("search", shard, status=0, RUNS="100")
    assert "Only 0 of 2 shards" in nightly("conclude", "2", status=3)
    (tmp_path / "urldiff.toml").write_text('dir = "resluts"\n')
    nightly("all", "1", status=2)


def test_an_option_that_only_fuzz_takes_is_refused_before_the_search(nightly, tmp_path):
    nightly("all", "2", "--jobs", "1", status=3)
    assert not list(tmp_path.rglob("finished"))
    nightly("search", "1/2", status=0, JOBS="1")


def test_a_pull_request_fails_on_a_regression_and_not_on_a_fix(nightly):
    workers = ["--worker", f"right={correct()}", "--worker", f"wrong={faulty('scheme-rejects-plus')}"]
    assert "Regressed" in nightly("pull-request", *workers, status=1, OLD="right", NEW="wrong")
    assert "Fixed" in nightly("pull-request", *workers, status=0, OLD="wrong", NEW="right")


def test_shards_under_gnu_parallel(tmp_path):
    search = [
        BINARY,
        "fuzz",
        "--shard",
        "{}/2",
        "--dir",
        "shard-{}",
        "--jobs",
        "1",
        "--runs",
        "2000",
        "--op",
        "parse",
        "--seed",
        "1",
    ]
    subprocess.run(
        [shutil.which("parallel"), "--will-cite", *search, ":::", "1", "2"], cwd=tmp_path, check=True
    )
    assert " 0 new" in urldiff(tmp_path, "merge", "shard-1", "shard-2")
