"""Exported tests compile and run. They fail where they should, and pass where they should."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest
from conftest import ROOT, correct, faulty, urldiff

CRATES = ["url", "ada", "http", "fluent-uri", "iri-string", "uriparse"]
LIBRARY = """
pub fn right(input: &str, base: Option<&str>) -> Option<[Option<String>; 7]> {
    let mut text = urldiff::strict::parse(input).ok()?.to_string();
    if let Some(base) = base {
        let base = urldiff::strict::parse_uri(base).ok()?;
        text = base.resolve(&urldiff::strict::parse(input).ok()?).ok()?.to_string();
    }
    let uri = urldiff::strict::parse(&text).ok()?;
    let fields = [uri.scheme(), uri.userinfo(), uri.host(), uri.port(), Some(uri.path()), uri.query(), uri.fragment()];
    Some(fields.map(|field| field.map(str::to_owned)))
}
pub fn guard(url: &str) -> bool { urldiff::guards::HostAllowlist::new().domain("a.example").check(url).is_ok() }
pub fn allow_all(_: &str) -> bool { true }
pub fn deny_all(_: &str) -> bool { false }
"""
MODULE = """
import re, urllib.parse
def allow_all(url): return True
def deny_all(url): raise ValueError
def leaky(url): return (urllib.parse.urlsplit(url).hostname or "").endswith("a.example")
def guard(url): return re.fullmatch(r"https?://([a-z]+\\.)*a\\.example(/[a-z/]*)?", url)
def split(text, base=None):
    import rfc3986
    url = rfc3986.parse(text.encode())
    if url and base is not None:
        base = rfc3986.parse(base.encode())
        url = rfc3986.resolve(url, base) if base and base.scheme else None
    return url and {name: value if value is None else value.decode() for name, value in url._asdict().items()}
"""


@pytest.fixture(scope="module")
def audit(tmp_path_factory):
    folder = tmp_path_factory.mktemp("audit")
    (folder / "mine.py").write_text(MODULE)
    options = ["--use", "url", "--seed", "1", "--runs", "20000", "--time", "1h"]
    urldiff(folder, "audit", "--check", "python:mine:leaky", *options, status=1)
    return folder


def run_pytest(folder, text):
    """The numbers of passed and of failed tests."""
    (folder / "test_exported_file.py").write_text(text)
    path = str(ROOT / "tests/workers")
    command = [
        sys.executable,
        "-B",
        "-m",
        "pytest",
        "-q",
        "--tb=no",
        "-p",
        "no:cacheprovider",
        "test_exported_file.py",
    ]
    done = subprocess.run(
        command,
        cwd=folder,
        env={**os.environ, "PYTHONPATH": path},
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode in (0, 1) and "error" not in done.stdout.splitlines()[-1], done.stdout
    counts = {word: int(count) for count, word in re.findall(r"(\d+) (\w+)", done.stdout.splitlines()[-1])}
    return counts.get("passed", 0), counts.get("failed", 0)


def test_rust(tmp_path, audit):
    def export(folder, *options):
        return urldiff(folder, "export", "--format", "rust", *options)

    modules = {
        "blamed": export(ROOT),
        "own": export(ROOT, "--call", "mine::right", "--standard", "rfc3986", "--op", "parse"),
    }
    modules |= {f"call_{place}": export(ROOT, "--call", name) for place, name in enumerate(CRATES)}
    modules["mended"] = export(ROOT, "--parser", "url", "--component", "path", "--call", "ada")
    modules |= {name: export(audit, "--call", f"mine::{name}") for name in ("guard", "allow_all", "deny_all")}
    (tmp_path / "src").mkdir()
    for name, text in modules.items():
        (tmp_path / f"src/{name}.rs").write_text(text)
    lines = "".join(f"#[cfg(test)] mod {name};\n" for name in modules)
    (tmp_path / "src/lib.rs").write_text(
        "#![deny(warnings)]\n#[cfg(test)] extern crate self as mine;\n" + lines + LIBRARY
    )
    pins = re.findall(
        r'^(?:url|ada-url|http|fluent-uri|iri-string|uriparse) = \{ version = "[^"]+"',
        (ROOT / "Cargo.toml").read_text(),
        re.MULTILINE,
    )
    (tmp_path / "Cargo.toml").write_text(
        '[package]\nname = "mine"\nversion = "0.0.0"\nedition = "2021"\n[profile.dev.package."*"]\ndebug-assertions = false\n'
        f"[dependencies]\nurldiff = {{ path = {json.dumps(str(ROOT))}, default-features = false }}\n"
        + "".join(pin + " }\n" for pin in pins)
    )
    shutil.copy(ROOT / "Cargo.lock", tmp_path)
    command = ["cargo", "test", "--lib", "--target-dir", ROOT / "target/tmp/exported"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    results = re.findall(r"^test (\w+)::(\w+) \.\.\. (\w+)$", done.stdout, re.MULTILINE)
    assert results, done.stderr

    def outcomes(module, prefix=""):
        return {outcome for owner, name, outcome in results if owner == module and name.startswith(prefix)}

    passing = [name for owner, name, outcome in results if owner == "blamed" and outcome == "ok"]
    assert passing == [] and outcomes("blamed") == {"FAILED"}
    assert outcomes("own") == outcomes("mended") == outcomes("guard") == {"ok"}
    assert all("ok" in outcomes(f"call_{place}") for place in range(len(CRATES)))
    assert outcomes("allow_all", "denies") == outcomes("deny_all", "allows") == {"FAILED"}


def test_pytest_of_a_parser(tmp_path):
    (tmp_path / "urls.txt").write_text("a+b://a.example/\n")
    (tmp_path / "mine.py").write_text(MODULE)
    worker = f"mine={faulty('scheme-rejects-plus')}"
    urldiff(tmp_path, "scan", "urls.txt", "--parsers", "mine", "--worker", worker, status=1)
    for options, fails in [
        (["--worker", worker], True),
        (["--worker", f"mine={correct()}"], False),
        (["--call", "fluent-uri"], False),
    ]:
        passed, failed = run_pytest(tmp_path, urldiff(tmp_path, "export", "--format", "pytest", *options))
        assert (passed == 0, failed > 0) == (fails, fails)
    own = urldiff(ROOT, "export", "--format", "pytest", "--call", "mine:split", "--standard", "rfc3986")
    passed, failed = run_pytest(tmp_path, own)
    assert passed > 200 and failed == 0


@pytest.mark.parametrize(
    ("function", "is_right"), [("guard", True), ("leaky", False), ("allow_all", False), ("deny_all", False)]
)
def test_pytest_of_a_guard(audit, function, is_right):
    passed, failed = run_pytest(
        audit, urldiff(audit, "export", "--format", "pytest", "--call", f"mine.py:{function}")
    )
    assert passed > 0 and (failed == 0) == is_right
