//! A folder of results that the release wrote, beside its `urldiff.toml`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::recorded::{self, includes, project};
use crate::support::Sandbox;

type Findings = BTreeMap<String, Value>;

fn by_id(findings: Vec<Value>) -> Findings {
    findings.into_iter().map(|finding| (finding["id"].as_str().unwrap().to_owned(), finding)).collect()
}

/// What `list --json` of the release gave.
fn listed(name: &str) -> Findings {
    by_id(recorded::values(&recorded::text(&format!("outputs/{name}.jsonl"))))
}

fn stored(id: &str) -> Value {
    serde_json::from_str(&recorded::text(&format!("project/results/reports/{id}.json"))).unwrap()
}

fn files(sandbox: &Sandbox, folder: &str) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut files = sandbox.all_files();
    files.retain(|path, _| path.starts_with(folder));
    files
}

/// The inputs of the working corpora, which may move to other files.
fn working_inputs(sandbox: &Sandbox, dir: &str) -> Vec<Vec<u8>> {
    let corpora = ["percent", "query"].map(|op| files(sandbox, &format!("{dir}/corpus/work/{op}")));
    assert!(corpora.iter().all(|corpus| !corpus.is_empty()));
    corpora.into_iter().flat_map(BTreeMap::into_values).collect()
}

fn waiting(sandbox: &Sandbox, dir: &str) -> usize {
    let is_input = |path: &&PathBuf| !path.ends_with(Path::new(".lock"));
    files(sandbox, &format!("{dir}/corpus/work/spool")).keys().filter(is_input).count()
}

/// Each finding is there with its witness, and each acceptance with its reason. `changed` may have a new status.
#[track_caller]
fn assert_whole(sandbox: &Sandbox, dir: &str, changed: &[&str]) {
    let report = recorded::values(&sandbox.run(&["report", "--format", "json", "--dir", dir]).exits(0).out);
    let now = by_id(report[0]["findings"].as_array().unwrap().clone());
    let mut reasons = 0;
    for (id, then) in listed("list") {
        let now = now.get(&id).unwrap_or_else(|| panic!("{id} is lost"));
        for key in ["op", "component", "verdict", "at_fault", "cause", "witness", "base", "status"] {
            assert!(
                now[key] == then[key] || key == "status" && changed.contains(&&*id),
                "{key} of {id}: {now}"
            );
        }
        if let Some(reason) = stored(&id).pointer("/accepted/reason") {
            assert_eq!(&now["reason"], reason, "{id}");
            reasons += 1;
        }
    }
    assert_eq!(reasons, 3);
    let original = project();
    for (path, witness) in files(&original, "results/corpus/findings") {
        let path = sandbox.path(dir).join(path.strip_prefix("results").unwrap());
        assert_eq!(std::fs::read(&path).ok(), Some(witness), "{}", path.display());
    }
}

#[track_caller]
fn assert_spool_is_catalogued(sandbox: &Sandbox, dir: &str) {
    let now = by_id(sandbox.run(&["list", "--json", "--dir", dir]).exits(0).lines());
    let then = listed("list-after-triage");
    assert!(then.len() > listed("list").len());
    let lost: Vec<&String> = then.keys().filter(|id| !now.contains_key(*id)).collect();
    assert!(lost.is_empty(), "{lost:?}");
    assert_eq!(waiting(sandbox, dir), 0);
}

/// Its fault was fixed and came back, and today's worker is without it again.
const RETURNED: &str = "parse.path.mine.unexplained-shorter";

#[test]
fn list_gives_each_finding_as_it_was_stored() {
    let sandbox = project();
    let (now, then) = (sandbox.findings(), listed("list"));
    assert!(now.keys().eq(then.keys()), "{:?}", now.keys());
    for (id, mut then) in then {
        // It is today's opinion of the cause, and is not stored.
        then.as_object_mut().unwrap().remove("stance");
        assert!(includes(&now[&id], &then), "{} was {then}", now[&id]);
    }
    assert_whole(&sandbox, "results", &[]);
}

#[test]
fn commands_that_only_read_show_each_finding_and_change_no_byte() {
    let (sandbox, findings) = (project(), listed("list"));
    let before = sandbox.all_files();
    for id in findings.keys() {
        let reason = stored(id)["accepted"]["reason"].as_str().map(str::to_owned);
        // A reason may be wrapped.
        let first_word = reason.as_deref().and_then(|reason| reason.split(' ').next());
        sandbox.run(&["show", id]).exits(0).says(id).says(first_word.unwrap_or(id));
    }
    for line in [
        "list --all",
        "report --format html",
        "report --format markdown",
        "report --format json",
        "report --format junit",
        "export --format jsonl",
        "export --format csv",
    ] {
        let out = sandbox.run(&line.split(' ').collect::<Vec<_>>()).exits(0).out;
        let lost: Vec<&String> = findings.keys().filter(|id| !out.contains(*id)).collect();
        assert!(lost.is_empty(), "{line}: {lost:?}");
    }
    for line in [
        "list",
        "report --format sarif",
        "export --format wpt",
        "export --format dictionary",
        "export --format rust --parser url",
        "export --format pytest --parser mine",
    ] {
        assert!(!sandbox.run(&line.split(' ').collect::<Vec<_>>()).exits(0).out.is_empty(), "{line}");
    }
    assert!(sandbox.all_files() == before);
}

#[test]
fn an_exported_corpus_has_each_witness() {
    let sandbox = project();
    sandbox.run(&["export", "--format", "corpus", "--out", "exported"]).exits(0);
    assert!(sandbox.path("exported/url.dict").is_file());
    for (path, witness) in files(&sandbox, "results/corpus/findings") {
        let op = path.parent().unwrap().file_name().unwrap().display();
        let exported = files(&sandbox, &format!("exported/{op}"));
        assert!(exported.values().any(|input| *input == witness), "{}", path.display());
    }
}

#[test]
fn replay_repeats_each_finding_that_still_occurs() {
    let sandbox = project();
    // The worker's crash is not accepted.
    sandbox.run(&["replay"]).exits(1);
    assert_whole(&sandbox, "results", &[RETURNED]);
    assert_eq!(sandbox.findings()[RETURNED]["status"], "fixed");
}

#[test]
fn triage_catalogs_the_spool_of_the_killed_run() {
    let sandbox = project();
    assert!(waiting(&sandbox, "results") > 0);
    sandbox.run(&["triage"]).exits(0);
    assert_spool_is_catalogued(&sandbox, "results");
    assert_whole(&sandbox, "results", &[]);
}

#[test]
fn merge_takes_the_catalog_the_corpora_and_the_spool() {
    let sandbox = project();
    let before = files(&sandbox, "results");
    sandbox.run(&["merge", "results", "--dir", "merged"]).exits(1);
    assert!(files(&sandbox, "results") == before);
    assert_whole(&sandbox, "merged", &[]);
    let merged = working_inputs(&sandbox, "merged");
    assert!(working_inputs(&sandbox, "results").iter().all(|input| merged.contains(input)));
    sandbox.run(&["triage", "--dir", "merged"]).exits(0);
    assert_spool_is_catalogued(&sandbox, "merged");
}

#[test]
fn shrink_reads_the_working_corpora_and_keeps_what_they_show() {
    let sandbox = project();
    let shown = |dir: &str| {
        let scan = |op: &str| {
            let corpus = format!("results/corpus/work/{op}");
            let parsers = "urlencoding,form-urlencoded";
            let run =
                sandbox.run(&["scan", "--json", "--dir", dir, "--parsers", parsers, "--op", op, &corpus]);
            by_id(run.exits(0).lines()).into_keys().collect::<Vec<_>>()
        };
        ["percent", "query"].map(scan)
    };
    let (before, inputs) = (shown("before"), working_inputs(&sandbox, "results"));
    assert!(before.iter().all(|ids| !ids.is_empty()));
    // A second copy shows nothing of its own, so it goes if the folder is read at all.
    sandbox.write("results/corpus/work/percent/copy", &inputs[0]);
    sandbox.run(&["shrink", "--parsers", "urlencoding,form-urlencoded"]).exits(0);
    assert!(working_inputs(&sandbox, "results").len() <= inputs.len());
    assert_eq!(shown("after"), before);
    assert_whole(&sandbox, "results", &[]);
}

#[test]
fn a_new_search_loses_nothing() {
    let sandbox = project();
    let before = working_inputs(&sandbox, "results");
    sandbox.run(&["fuzz", "--seed", "1", "--runs", "200"]).exits(0);
    sandbox
        .run(&["fuzz", "--seed", "1", "--runs", "50", "--op", "query", "--parsers", "python-urllib"])
        .exits(0);
    assert_whole(&sandbox, "results", &[]);
    let after = working_inputs(&sandbox, "results");
    assert!(after.len() > before.len());
    sandbox.run(&["triage"]).exits(0);
    assert_spool_is_catalogued(&sandbox, "results");
}

#[test]
fn the_keys_of_the_configuration_take_effect() {
    let sandbox = project();
    let readings = sandbox.run(&["compare", "--json", "http://a/"]).lines().remove(0)["readings"].take();
    assert!(
        readings["mine"].is_object() && readings["url"].is_object() && readings["ada"].is_null(),
        "{readings}"
    );

    // None of these programs exists, so each error names the one that was tried.
    let names = "node-url,go,java-uri,php,ruby,curl";
    let run = sandbox.run(&["parsers", "--json", "--parsers", names]).exits(0);
    let errors: Vec<Value> = run.lines().into_iter().filter(|line| line["available"] == false).collect();
    assert!(errors.len() == 6 && errors.iter().all(|line| line.to_string().contains("tools/")), "{errors:?}");

    // Only a crate that is configured has other releases.
    sandbox.run(&["list", "--parsers", "tiny@1.2.0"]).exits(0);

    sandbox.run(&["fuzz", "--dir", "fresh", "--seed", "1", "--runs", "100"]).exits(0);
    let found = sandbox.run(&["list", "--json", "--dir", "fresh"]).lines();
    assert!(!found.is_empty() && found.iter().all(|finding| finding["op"] == "percent"), "{found:?}");
}
