"""SARIF, JUnit, JSON and CSV, read by other programs' parsers."""

import csv
import io
import json
import os
from pathlib import Path
from xml.etree import ElementTree

import jsonschema
from conftest import MARKED_ID, MARKUP, urldiff

SCHEMA = "@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"


def test_sarif_is_valid_and_points_into_the_checkout(catalog):
    schema = json.loads(Path(os.environ["NODE_PATH"], SCHEMA).read_text())
    log = json.loads(urldiff(catalog.parent, "report", "--format", "sarif", "--dir", catalog.name))
    jsonschema.validate(log, schema)
    jsonschema.validate(json.loads(urldiff(catalog, "report", "--format=sarif", "--status=fixed")), schema)
    rules, results = log["runs"][0]["tool"]["driver"]["rules"], log["runs"][0]["results"]
    for result in results:
        assert rules[result["ruleIndex"]]["id"] == result["ruleId"]
        assert (
            catalog.parent / result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
        ).is_file()
    assert len({result["partialFingerprints"]["urldiffId/v1"] for result in results}) == len(results)
    [new] = [result for result in results if not result["suppressions"]]
    assert r"{{0}}\[a\](b)" in new["message"]["text"]
    alone = json.loads(urldiff(catalog, "report", "--format", "sarif", "--status", "new"))
    assert [result["partialFingerprints"] for result in alone["runs"][0]["results"]] == [
        new["partialFingerprints"]
    ]


def test_junit_fails_only_the_new_finding_and_agrees_with_json(catalog):
    suites = ElementTree.fromstring(urldiff(catalog, "report", "--format", "junit"))
    totals = json.loads(urldiff(catalog, "report", "--format", "json"))["totals"]
    [failed] = suites.findall(".//testcase[failure]")
    assert failed.get("name") == MARKED_ID and "reason" + MARKUP in failed.find("failure").text
    assert len(suites.findall(".//testcase")) == int(suites.get("tests")) == totals["findings"]
    assert len(suites.findall(".//skipped")) == sum(int(suite.get("skipped")) for suite in suites)
    empty = ElementTree.fromstring(urldiff(catalog, "report", "--format", "junit", "--status", "fixed"))
    assert empty.get("failures") == "0"


def test_no_csv_cell_starts_a_formula_and_the_bytes_survive(catalog):
    text = urldiff(catalog, "export", "--format", "csv")
    # Read with the wrong separator, a quote can make one cell of many rows.
    csv.field_size_limit(len(text))
    for separator in ",;\t":
        for row in csv.reader(io.StringIO(text), delimiter=separator):
            assert not any(cell.lstrip(' "').startswith(tuple("=+-@\t\r")) for cell in row), row
    [row] = [row for row in csv.DictReader(io.StringIO(text)) if row["id"] == MARKED_ID]
    stored = json.loads((catalog / f"reports/{MARKED_ID}.json").read_text())
    assert bytes.fromhex(row["witness_hex"][2:]).decode() == stored["witness"]
