//! Stretches each component past the limits that parsers and servers tend to have.

use super::fields;
use super::sweep::Share;
use crate::model::Component::{self, Fragment, Host, Path, Port, Query, Scheme, Userinfo};
use crate::model::{Case, Op};

/// No input of a search is longer.
pub(crate) const LONGEST: usize = 101_000;

/// Each is just past a power of two, or past another usual limit.
const LENGTHS: [usize; 8] = [70, 300, 1100, 2100, 4200, 8300, 33_000, 100_000];

/// A component, and what is repeated in it.
const RUNS: [(Component, &str); 13] = [
    (Scheme, "a"),
    (Userinfo, "a"),
    (Host, "a"),
    (Host, "a."),
    (Port, "0"),
    (Path, "a"),
    (Path, "/a"),
    (Path, "/.."),
    (Path, "%20"),
    (Query, "a"),
    (Query, "a=1&"),
    (Query, "%20"),
    (Fragment, "a"),
];

fn runs(op: Op) -> impl Iterator<Item = (Component, &'static str)> {
    RUNS.into_iter().filter(move |(component, _)| fields::of(op).contains(component))
}

/// One job's share of the probe, the longest first. A fault of length in parsing would only show again in resolving.
pub(super) fn probe(op: Op, share: Share) -> Vec<Case> {
    if op.starts_with_parsing() {
        return Vec::new();
    }
    let [ordinary, _] = fields::ordinary(op);
    let all = LENGTHS.into_iter().flat_map(|length| runs(op).map(move |run| (length, run)));
    let own = all.skip(share.first % share.step).step_by(share.step);
    let mut cases: Vec<Case> = own
        .map(|(length, (component, unit))| repeated(&ordinary, component, unit, length / unit.len()))
        .collect();
    cases.reverse();
    cases
}

/// For a number in the subject's source: each component at that length and one past it, and with that many items.
pub(super) fn around(parent: &Case, limit: usize) -> Vec<Case> {
    let mut cases = Vec::new();
    for (component, unit) in
        runs(parent.op).filter(|(_, unit)| (limit + 1) * unit.len() < LONGEST - parent.len().min(LONGEST))
    {
        let own = if unit.len() == 1 { start_of(parent, component).len() } else { 0 };
        cases.extend(
            [limit, limit + 1].map(|count| repeated(parent, component, unit, count.saturating_sub(own))),
        );
    }
    cases
}

/// What the run is added to.
fn start_of(parent: &Case, component: Component) -> &[u8] {
    match (component, fields::get(parent, component)) {
        (Path, b"") => b"/",
        (Port, b"") => b"81",
        (_, field) => field,
    }
}

/// A host keeps its end, and a port its value. The others keep their start.
fn repeated(parent: &Case, component: Component, unit: &str, count: usize) -> Case {
    let (own, run) = (start_of(parent, component), unit.as_bytes().repeat(count));
    let value = match component {
        Host | Port => [&run, own].concat(),
        Path if own == b"/" && unit.starts_with('/') => run,
        _ => [own, &run].concat(),
    };
    fields::with(parent, component, &value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_component_goes_past_64_kib_in_a_valid_url_and_jobs_share_the_work() {
        let all = probe(Op::Parse, Share::WHOLE);
        assert!(
            all.iter().all(|case| case.len() <= LONGEST && crate::strict::parse_uri(&case.input).is_ok())
        );
        for component in Component::OF_URL {
            assert!(all.iter().any(|case| fields::get(case, component).len() > 1 << 16), "{component}");
        }
        let shared: Vec<Case> = (0..3).flat_map(|job| probe(Op::Parse, Share::WHOLE.part(job, 3))).collect();
        assert!(shared.len() == all.len() && all.iter().all(|case| shared.contains(case)));
    }

    #[test]
    fn a_limit_is_met_exactly_and_passed() {
        let cases = around(&Case::new(Op::Parse, "x://b.corp/p"), 10);
        for input in
            ["x://aaaab.corp/p", "x://aaaaab.corp/p", "x://b.corp/paaaaaaaaa", "x://b.corp:0000000081/p"]
        {
            assert!(cases.contains(&Case::new(Op::Parse, input)), "{input}");
        }
    }
}
