//! Many machines: `--shard`, `merge` and `shrink`.

use crate::support::Sandbox;

fn shard(sandbox: &Sandbox, place: &str) {
    let search = ["fuzz", "--op", "parse", "--runs", "4000", "--jobs", "1", "--seed", "1", "--time", "1h"];
    sandbox.run(&[&search[..], &["--shard", &format!("{place}/2"), "--dir", place]].concat()).exits(0);
}

#[test]
fn a_merge_is_the_same_in_any_order_and_a_second_time() {
    let shards = Sandbox::new();
    ["1", "2"].iter().for_each(|place| shard(&shards, place));
    shards.run(&["accept", "--dir", "2", "parse.host.ipv4-number", "--reason", "ours"]).exits(0);
    let [one, two] = ["1", "2"].map(|place| shards.path(place).display().to_string());
    let merged = |folders: &[&str]| {
        let sandbox = Sandbox::new();
        folders.iter().for_each(|folder| drop(sandbox.run(&["merge", folder]).exits(0)));
        sandbox.all_files()
    };
    let union = merged(&[&one, &two]);
    assert!(union == merged(&[&two, &one]) && union == merged(&[&two, &one, &two, &one]));
    for part in [merged(&[&one]), merged(&[&two])] {
        assert!(part.len() < union.len() && part.keys().all(|path| union.contains_key(path)));
    }
    let record = &union[std::path::Path::new("reports/parse.host.ipv4-number.json")];
    assert!(String::from_utf8_lossy(record).contains("ours"));
}

#[test]
fn shrinking_loses_no_finding() {
    let sandbox = Sandbox::new();
    shard(&sandbox, "1");
    let scan = || {
        let lines = sandbox.run(&["scan", "--json", "1/corpus/work/parse", "--dir", "scan"]).lines();
        let mut ids: Vec<_> =
            lines.iter().map(|line| format!("{} {}", line["id"], line["severity_here"])).collect();
        ids.sort();
        (ids, std::fs::read_dir(sandbox.path("1/corpus/work/parse")).unwrap().count())
    };
    let (ids, files) = scan();
    sandbox.run(&["shrink", "--dir", "1"]).exits(0);
    let after = scan();
    assert!(ids.len() > 40 && after.1 < files, "{} {files} {}", ids.len(), after.1);
    assert_eq!(after.0, ids);
}

#[test]
fn a_missing_shard_or_a_bad_share_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.run(&["merge", "nowhere"]).exits(2).says("nowhere is no folder of results");
    for share in ["3/2", "1/0", "1", "a/b"] {
        sandbox.run(&["fuzz", "--shard", share]).exits(2).says("expected I/N");
    }
}

#[cfg(unix)]
#[test]
fn a_foreign_folder_reaches_no_file_outside() {
    let (foreign, sandbox) = (Sandbox::new(), Sandbox::new());
    foreign.triage("parse", &["http://0/"]);
    let record = foreign.read("reports/parse.host.ipv4-number.json");
    foreign.write("reports/parse.a.json", record.replace("parse.host.ipv4-number", "parse/../../../escaped"));
    foreign.write("private", "hunter2");
    foreign.write("corpus/work/parse/1", "x:");
    std::os::unix::fs::symlink(foreign.path("private"), foreign.path("corpus/work/parse/2")).unwrap();
    sandbox
        .run(&["merge", "--dir", "a/b/c", foreign.path("").to_str().unwrap()])
        .exits(2)
        .says("is not the id");
    let files = sandbox.all_files();
    assert!(files.iter().all(|(path, bytes)| path.starts_with("a/b/c") && bytes != b"hunter2"));
    assert!(
        files.values().any(|bytes| bytes == b"x:")
            && sandbox.path("a/b/c/reports/parse.host.ipv4-number.json").exists()
    );
}
