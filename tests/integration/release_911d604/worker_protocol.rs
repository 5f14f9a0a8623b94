//! Version 1 of the worker protocol. `scripted.py` answers from `conversation.txt`, and takes no other syntax.

use super::recorded;

#[test]
fn each_request_is_sent_and_each_reply_is_read_as_it_was() {
    let mut heard = String::new();
    for run in recorded::runs().filter(|run| run.uses_scripted_worker()) {
        let project = recorded::project();
        let now = run.repeat(&project);
        heard += &project.read("heard.txt");
        if let Some(name) = run.output {
            let (now, then) =
                (&now.lines()[0], &recorded::values(&recorded::text(&format!("outputs/{name}")))[0]);
            for place in ["/readings/scripted", "/versions/scripted"] {
                let [now, then] = [now, then].map(|comparison| comparison.pointer(place).unwrap());
                assert!(recorded::includes(now, then), "{name}: {now} was {then}");
            }
        }
    }
    let conversation = recorded::text("project/conversation.txt");
    for request in conversation.lines().filter_map(|line| line.strip_prefix("> ")) {
        assert!(heard.lines().any(|line| line == request), "{request:?} was never sent");
    }
}

#[test]
fn a_search_sends_nothing_that_version_1_lacks() {
    let ops = "parse,resolve,roundtrip,normalize,target,query,percent";
    let run = recorded::project().run(&[
        "fuzz",
        "--parsers",
        "scripted",
        "--op",
        ops,
        "--seed",
        "1",
        "--runs",
        "10",
    ]);
    // A request that the worker does not know is an error. It skips what is not in its script, so the run is no pass.
    assert!(!run.exits(3).says("scripted skipped every input").err.contains("error"));
}
