"""Writes all that is recorded here. Usage: record.py URLDIFF, where that is the binary of the release."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
PROJECT = HERE / "project"
URLDIFF = str(Path(sys.argv[1]).resolve())

OPS = "parse resolve roundtrip normalize target query percent"
# Each value of an option that has a list of them, where --help does not mark the list. Else some valid values.
VALUES = {
    "--op": OPS,
    "--engine": "embedded cargo-fuzz",
    "--format": "list raw csv tsv jsonl json har log corpus",
    "--policy": "host-allowlist public-address local-redirect path-prefix query-parameter",
    "--component": "scheme userinfo host port path query fragment segments pairs chosen nested decoded encoded "
    "serialized acceptance crash",
    "--severity": "info low medium high",
    "--status": "new accepted fixed",
    "--standard": "rfc3986 whatwg request-target",
    "--runtime": "python=p node=p go=p java=p php=p ruby=p c++=p",
    "--rules": "nginx=p haproxy=p",
    "--worker": "name=command",
    "--time": "20s 10m 1h 500ms",
    "--shard": "1/2",
    "--runs": "1",
    "--jobs": "1",
    "--seed": "0 4294967295",
}

AUDIT = "audit --json --seed 1 --time 1h --runs 2000"
STEPS = "decode,normalize,merge-slashes,strip-parameters,backslashes,cut-at-nul"
SCRIPTED = "compare --json --parsers scripted"
# Each runs in a fresh copy of the project. The output of those with a name is kept.
RUNS = [
    ("list.jsonl", "list --json"),
    ("report.json", "report --format json"),
    ("report.sarif", "report --format sarif"),
    ("export.jsonl", "export --format jsonl"),
    ("export.csv", "export --format csv"),
    ("export-wpt.json", "export --format wpt"),
    ("compare-batch.jsonl", "compare --batch --parsers url < inputs/batch.jsonl"),
    ("compare-warning.jsonl", "compare --json --parsers url http://p\u0430ypal.example/"),
    ("compare-roundtrip.jsonl", "compare --json --parsers uriparse --op roundtrip x://u@h:1/p?q#f"),
    ("compare-normalize.jsonl", "compare --json --parsers uriparse --op normalize x:/.//p"),
    ("compare-target.jsonl", "compare --json --parsers http --op target /s?k=v"),
    ("compare-query.jsonl", "compare --json --parsers ada,serde-qs --op query k[a]=v"),
    ("compare-percent.jsonl", "compare --json --parsers urlencoding --op percent %ff"),
    ("minimize.jsonl", "minimize --json --parsers url --base x://a.example/y/C:/ .."),
    ("scan.jsonl", "scan --json --parsers url,mine inputs/urls.txt"),
    ("scan-lines.jsonl", "scan --json --lines --parsers url --format csv --column url inputs/urls.csv"),
    ("diff.jsonl", "diff --json mine url inputs/urls.txt"),
    ("diff-base.jsonl", "diff --json uriparse url --base http://h/ inputs/references.txt"),
    ("audit.jsonl", f"{AUDIT} --check mine --use url"),
    ("audit-path.jsonl", f"{AUDIT} --policy path-prefix --check strict --use decode,normalize"),
    ("conform.jsonl", "conform --json --parsers url inputs/urltestdata.json"),
    ("parsers.jsonl", "parsers --json --parsers url,mine,php"),
    ("worker-fields.jsonl", f"{SCRIPTED} x://u@[::1]:8/p?q#f"),
    ("worker-absent.jsonl", f"{SCRIPTED} x:?"),
    ("worker-empty.jsonl", f"{SCRIPTED} ''"),
    ("worker-bytes.jsonl", f"{SCRIPTED} --hex 783aff"),
    ("worker-reject.jsonl", f"{SCRIPTED} x:reject"),
    ("worker-message.jsonl", f"{SCRIPTED} x:why"),
    ("worker-skip.jsonl", f"{SCRIPTED} x:skip"),
    ("worker-crash.jsonl", f"{SCRIPTED} x:crash"),
    ("worker-resolve.jsonl", f"{SCRIPTED} --base x://h/p q"),
    ("worker-normalize.jsonl", f"{SCRIPTED} --op normalize X://h/./p"),
    ("worker-target.jsonl", f"{SCRIPTED} --op target /s/?k=v"),
    ("worker-query.jsonl", f"{SCRIPTED} --op query k=v&k=w"),
    ("worker-percent.jsonl", f"{SCRIPTED} --op percent x%20y"),
    (
        "",
        f"{AUDIT} --check scripted --use url --example https://a.example/yes --example https://a.example/in",
    ),
    ("", f"{AUDIT} --check scripted --use url --example https://a.example/no"),
    ("", f"{AUDIT} --check guard --use url --allow a.example,c.example --exact"),
    ("", f"{AUDIT} --policy public-address --check guard --use whatwg"),
    ("", f"{AUDIT} --policy local-redirect --check guard --use whatwg --base https://c.example/"),
    ("", f"{AUDIT} --policy query-parameter --check guard --use form-urlencoded --parameter k --allow v"),
    ("", f"{AUDIT} --policy path-prefix --protect /p --check guard --use {STEPS},matchit"),
    ("", "--version"),
    ("", "-V"),
    ("", "help worker check"),
    ("", ""),
    ("", "--dir results list --all"),
    ("", "list --rules nginx=inputs/nginx.conf --rules haproxy=inputs/haproxy.cfg"),
    ("", "list --parsers url@2.5.2,url@git:main,url@git:../rust-url#v2.5.4,tiny,tiny@1.2.0"),
    ("", "list --parsers no-such-parser"),
    ("", "compare --parsers url http://a.example/"),
    ("", "compare --parsers url http://0x7f.1/"),
    ("", "compare --hex zz"),
    ("", "compare --parsers gone --worker gone=./no-such-program x:"),
    ("", "minimize --parsers url --hex --op percent 256666"),
    ("", "scan --parsers url - inputs/urls.csv < inputs/urls.txt"),
    ("", "scan no-such-file"),
    ("", "diff url ada inputs/urls.txt"),
    ("", "diff url uriparse --op parse --seed 1 --jobs 1 --runs 50 --time 1h --no-seeds"),
    ("", "fuzz --seed 1 --runs 50 --shard 1/2 --no-seeds"),
    ("", "fuzz --seed 1 --runs 500 --op parse --parsers mine --worker 'mine=python3 worker.py cuts-scheme'"),
    ("", "show ipv4-number"),
    ("", "show parse.path.url.drive-segment-kept --issue"),
    ("", "show no-such-finding"),
    ("", "explain"),
    ("", "explain parse.host.ipv4-number"),
    ("", "accept --all --reason reviewed"),
    ("", "accept parse.host.ipv4-number parse.path.url.drive-segment-kept --reason reviewed"),
    ("", "accept --all"),
    ("", "replay"),
    ("", "triage"),
    (
        "",
        "report --out out.md --parser url,mine --component host,path --op parse,resolve --status new,accepted",
    ),
    ("", "export --format rust --parser url"),
    ("", "export --format rust --call tiny::split --standard rfc3986"),
    ("", "export --format pytest --call mylib:split --standard whatwg"),
    ("", "export --format pytest --policy path-prefix --call mylib:is_allowed --example /p"),
    ("", "export --format rust --parser ada"),
    ("", "merge --dir other results results"),
    ("", "merge no-such-folder"),
    ("", "conform --failures --parsers url inputs/urltestdata.json"),
    ("", "worker check python3 worker.py"),
    ("", "worker check python3 -c pass"),
    *[("", f"completions {shell}") for shell in ["bash", "elvish", "fish", "powershell", "zsh"]],
    ("", "man"),
    ("", "man --out pages"),
]


def run(arguments: list[str], folder: Path, given: str = "") -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(
        [URLDIFF, *arguments], cwd=folder, input=given.encode(), capture_output=True, check=False
    )


def write_lines(name: str, rows: list[dict[str, Any]]) -> None:
    (HERE / name).write_text("".join(json.dumps(row) + "\n" for row in rows))


def write_results() -> None:
    def urldiff(line: str, given: str = "") -> None:
        done = run(shlex.split(line), PROJECT, given)
        assert done.returncode in (0, 1), done

    shutil.rmtree(PROJECT / "results", ignore_errors=True)
    # The working corpora: that of libFuzzer, and that of the search of workers. An audit keeps none.
    urldiff("fuzz --parsers urlencoding --seed 1 --runs 20")
    urldiff("fuzz --parsers python-urllib --op query --seed 1 --runs 8")
    urldiff("scan --parsers url -", "http://0x7f.1/\nx:/a/c:/..\n")
    urldiff("scan --parsers uriparse --base a:/ -", ".//\n")
    urldiff("scan --parsers uriparse --op normalize -", "x:/.//p\n")
    urldiff("scan --parsers http --format jsonl --column input -", '{"input": {"hex": "2f23ff"}}\n')
    urldiff("scan --parsers url --op percent --format jsonl --column input -", '{"input": {"hex": "ff"}}\n')
    urldiff("scan --parsers mine -", "http://a_b/\nhttp://a/!\n")
    urldiff("audit --policy path-prefix --check strict --use decode,normalize --seed 1 --runs 2000")
    # Two faults are fixed, and one of them comes back.
    urldiff("scan --parsers mine --worker 'mine=python3 worker.py cuts-scheme cuts-path' -", "https://a/pp\n")
    urldiff("replay --parsers mine")
    urldiff("scan --parsers mine --worker 'mine=python3 worker.py cuts-path' -", "http://a/pp\n")
    for pattern, reason in [
        ("parse.host.ipv4-number", "We only take names."),
        ("parse.host.mine.*", 'Reviewed: "_" is rare \u2014 and harmless.'),
        ("audit.*.escaped-slash", "The proxy refuses %2f."),
    ]:
        [path] = (PROJECT / "results/reports").glob(pattern + ".json")
        urldiff(f"accept {path.stem} --reason {shlex.quote(reason)}")
    arguments = [URLDIFF, "fuzz", "--parsers", "http", "--op", "target", "--seed", "1", "--no-seeds"]
    with subprocess.Popen(arguments, cwd=PROJECT, stderr=subprocess.DEVNULL) as search:
        while len(list(PROJECT.glob("results/corpus/work/spool/*/target-*"))) < 4:
            time.sleep(0.001)
        search.kill()
    time.sleep(2)


def write_options() -> None:
    rows: list[dict[str, Any]] = []
    commands: list[list[str]] = [[]]
    for command in commands:
        text = run([*command, "-h"], HERE).stdout.decode()
        listed = text.partition("Commands:\n")[2].partition("\n\n")[0]
        commands += [[*command, name] for name in re.findall(r"(?m)^  (\S+)", listed) if name != "help"]
        for short, long, value, about in re.findall(r"(?m)^ +(?:(-\w), )?(--[\w-]+)( <\S+>)?(.*)", text):
            marked = re.search(r"\[possible values: (.*?)\]", about)
            values = marked[1].split(", ") if marked else VALUES.get(long, "a").split()
            if ",..." in value and len(values) > 1:
                values.append(",".join(values))
            forms = [f"{long}={one}" for one in values] if value else [long, *filter(None, [short])]
            default = re.search(r"\[default: (.*?)\]", about)
            rows.append({"command": command, "takes": forms} | ({"default": default[1]} if default else {}))
    for row in rows:
        assert all(run([*row["command"], form, "-h"], HERE).returncode == 0 for form in row["takes"]), row
    write_lines("options.jsonl", rows)


def write_names() -> None:
    causes = re.findall(r"(?m)^([a-z0-9-]+)(?:$|  )", run(["explain"], HERE).stdout.decode())
    (HERE / "causes.txt").write_text("\n".join(causes) + "\n")
    refusal = run(["list", "--parsers", "none"], HERE).stderr.decode()
    parsers = refusal.partition("choose from ")[2].partition(", or a release")[0].split(", ")
    (HERE / "parsers.txt").write_text("\n".join(["strict", "whatwg", "strict-target", *parsers]) + "\n")


def write_runs() -> None:
    shutil.rmtree(HERE / "outputs", ignore_errors=True)
    (HERE / "outputs").mkdir()
    rows = []
    for name, line in RUNS:
        command, _, source = line.partition(" < ")
        with tempfile.TemporaryDirectory() as scratch:
            copy = shutil.copytree(PROJECT, Path(scratch, "project"))
            done = run(shlex.split(command), copy, (copy / source).read_text() if source else "")
            row = {
                "arguments": shlex.split(command),
                "input": source or None,
                "status": done.returncode,
                "output": name or None,
            }
            if command == "triage":
                (HERE / "outputs/list-after-triage.jsonl").write_bytes(run(["list", "--json"], copy).stdout)
        if name:
            (HERE / "outputs" / name).write_bytes(done.stdout)
        rows.append({key: value for key, value in row.items() if value is not None})
    write_lines("runs.jsonl", rows)


with tempfile.TemporaryDirectory() as cache:
    os.environ["URLDIFF_CACHE"] = cache
    write_results()
    write_options()
    write_names()
    write_runs()
