//! Properties of the oracle as a whole.

use crate::model::{Case, Component, Op, Outcome, Purpose, Reading, Request, Severity};
use crate::oracle::{Leg, Oracle, ParserId};
use crate::parsers::{self, Standard};
use crate::test_support::{Altered, baseline, cases, ids, linked, oracle_for, splitter, triage};
use crate::triage::Triage;

fn parse(input: &str) -> Case {
    Request::new(Op::Parse, input.as_bytes()).to_case()
}

#[test]
fn every_difference_of_every_pair_is_explained() {
    let oracle = Oracle::new(parsers::linked().into_iter().chain([splitter()]).collect());
    let ids: Vec<ParserId> = oracle.parsers().map(|(id, _)| id).collect();
    for case in Op::ALL.iter().flat_map(|&op| cases(op, 2).take(30_000)) {
        let examination = oracle.examine(&case.request(Purpose::Search));
        let (readings, seen) = (&examination.readings, &examination.observations);
        assert!(seen.iter().all(|observation| observation.cause().is_some()), "{case:?}: {seen:?}");
        // A round trip has the readings of `parse`, and leaves their differences to it.
        // Nor are the standards compared in the three operations that only one of them defines.
        if matches!(case.op, Op::Roundtrip | Op::Set | Op::Relative | Op::Inspect) {
            continue;
        }
        for (a, b) in ids.iter().enumerate().flat_map(|(place, &b)| ids[..place].iter().map(move |&a| (a, b)))
        {
            let (strict, standards) = (&readings[ParserId::STRICT], [a.standard, b.standard]);
            let is_between = |leg| match leg {
                Leg::Itself(_) => false,
                Leg::Subject(id) => id == a || id == b,
                // What the decoder refuses as its policy is named once, against the URL Standard.
                Leg::Standards(_) if strict.error.is_some() && strict.invalid.is_empty() => true,
                Leg::Standards(standard) => {
                    standards[0] != standards[1] && (standards.contains(&standard) || case.op == Op::Target)
                }
            };
            let between: Vec<Component> =
                seen.iter().filter(|seen| is_between(seen.leg)).map(|seen| seen.component).collect();
            // Where a parser accepts what its reference rejects, that is its fault, whatever it reads.
            let is_lenient = |id: ParserId| !readings[id.reference()].is_accepted();
            let covers = |component| {
                // No standard has trees. Two modes of a parser may differ on a query of which the decoder's dialect makes none.
                component == Component::Nested
                    || between.contains(&component)
                    || (is_lenient(a) || is_lenient(b)) && !between.is_empty()
            };
            match (readings[a].outcome, readings[b].outcome) {
                (Outcome::Accepted, Outcome::Accepted) => {
                    assert!(readings[a].differences(&readings[b]).iter().all(covers), "{a:?} {b:?} {case:?}")
                }
                (Outcome::Accepted, Outcome::Rejected) | (Outcome::Rejected, Outcome::Accepted) => {
                    assert!(covers(Component::Acceptance), "{a:?} {b:?} {case:?}")
                }
                _ => {}
            }
        }
    }
}

#[test]
fn a_fault_in_normalizing_is_explained_beside_other_marks_and_labels() {
    let oracle = Oracle::new(vec![linked("ada")]);
    for (input, id) in [
        ("ws:\u{105D2}\u{315}\u{307}", "parse.host.ada.new-pairs-not-composed"),
        ("ws:\u{A1}.xn--ls1dga", "parse.acceptance.ada.new-pairs-not-composed"),
        ("ws:\u{C4}\u{304}.xn--cta311l", "parse.acceptance.ada.precomposed-not-reordered"),
    ] {
        let mut found = ids(&mut triage(&oracle), &parse(input));
        found.retain(|id| id.contains(".ada."));
        assert_eq!(found, [id]);
    }
}

#[test]
fn behind_a_wrong_acceptance_the_deviation_that_shaped_the_field_is_named() {
    let request = Request::new(Op::Roundtrip, "file://xn--xn---ef\u{AA}//a|".as_bytes());
    let seen = oracle_for(linked("url")).examine(&request).observations;
    let again = seen.iter().filter(|seen| matches!(seen.leg, Leg::Itself(_)));
    assert_eq!(Vec::from_iter(again.map(|seen| seen.cause().unwrap().name)), ["file-slashes-collapsed"]);
}

#[test]
fn a_parser_that_follows_its_standard_is_never_blamed() {
    let oracle = Oracle::new(parsers::references::all());
    for case in Op::ALL.iter().flat_map(|&op| cases(op, 3).take(5_000)) {
        let observations = oracle.examine(&case.request(Purpose::Search)).observations;
        // The RFCs have no setters: their references only put the value in its place.
        let is_excused = |leg| matches!(leg, Leg::Itself(id) | Leg::Subject(id) if case.op == Op::Set && id.standard != Standard::Whatwg);
        assert!(
            observations.iter().all(|it| matches!(it.leg, Leg::Standards(_)) || is_excused(it.leg)),
            "{case:?}"
        );
    }
}

#[test]
fn a_lenient_reader_makes_the_backslash_severe() {
    let severity = |oracle: Oracle| {
        let mut triage = Triage::new(&oracle, Default::default());
        triage.add(&parse("http://a.example\\@b.example/"));
        let finding = &triage.found()["parse.host.backslash"];
        (finding.severity, finding.effect.text.clone())
    };
    assert_eq!(severity(Oracle::new(vec![linked("url")])).0, Severity::Low);
    let (severity, story) = severity(Oracle::new(vec![linked("url"), splitter()]));
    assert_eq!(
        (severity, story.as_str()),
        (Severity::High, "url goes to a.example, iri-string goes to b.example")
    );
}

#[test]
fn a_harmless_cause_does_not_take_on_its_neighbours_effect() {
    let oracle = Oracle::new(Vec::new());
    let observations = oracle.examine(&Request::new(Op::Parse, b"http://0X7F.1/")).observations;
    let severities: Vec<_> =
        observations.iter().map(|seen| (seen.cause().unwrap().name, seen.severity)).collect();
    assert_eq!(severities, [("host-lowercased", Severity::Info), ("ipv4-number", Severity::High)]);
}

#[test]
fn a_deviation_is_not_offered_to_a_parser_that_lacks_it() {
    let rejects_tilde = |request: &Request<'_>, reading| {
        if request.input.contains(&b'~') { Reading::rejected(request, "") } else { reading }
    };
    let oracle = Oracle::new(vec![Box::new(Altered(linked("fluent-uri"), rejects_tilde))]);
    let found = ids(&mut triage(&oracle), &parse("//a.example:99999/~"));
    let blamed: Vec<_> = found.iter().filter(|id| id.contains("fluent-uri")).collect();
    assert_eq!(blamed, ["parse.acceptance.fluent-uri.unexplained-rejects-tilde-in-path"]);
}

/// The findings that blame a parser which drops these bytes from every path.
fn dropping(bytes: &'static [u8], input: &str) -> Vec<String> {
    let drops =
        move |_: &Request<'_>, reading: Reading| match reading.value(Component::Path).map(<[u8]>::to_vec) {
            Some(mut path) => {
                path.retain(|byte| !bytes.contains(byte));
                reading.with(Component::Path, Some(path))
            }
            None => reading,
        };
    let oracle = Oracle::new(vec![Box::new(Altered(linked("iri-string"), drops))]);
    let found = ids(&mut triage(&oracle), &parse(input));
    let mut keys: Vec<_> = found
        .iter()
        .filter_map(|id| id.strip_prefix("parse.path.iri-string.unexplained-"))
        .map(str::to_owned)
        .collect();
    keys.sort();
    keys
}

#[test]
fn two_faults_in_one_component_of_one_input_are_two_findings() {
    assert_eq!(dropping(b"~7", "http://a.example/x~y/z7"), ["digit-in-path", "tilde-in-path"]);
}

#[test]
fn a_fault_with_many_triggers_is_one_finding_until_it_gains_another() {
    assert_eq!(dropping(b"~", "/x~y"), ["tilde-in-path"]);
    for input in ["/x~y", "/x;y", "x:!~;"] {
        assert_eq!(dropping(b"~;!", input), ["bang-or-2-more-in-path"]);
    }
}

#[test]
fn ids_do_not_depend_on_the_other_parsers() {
    for finding in baseline().filter(|finding| finding.op != Op::Roundtrip) {
        let shows_with = |oracle: Oracle| {
            ids(&mut triage(&oracle), &finding.witness.to_case(finding.op)).contains(&finding.id)
        };
        // A request target, and a plain split that somebody goes by, need http.
        let shows = match &finding.at_fault {
            Some(name) => shows_with(oracle_for(linked(name))),
            None => shows_with(Oracle::new(Vec::new())) || shows_with(oracle_for(linked("http"))),
        };
        assert!(shows, "{}", finding.id);
    }
}

/// Noise that makes the parser at fault reject takes the difference away, so it is not added there.
#[test]
fn noise_around_a_witness_does_not_move_its_id() {
    let oracle = Oracle::new(parsers::linked());
    let mut triage = triage(&oracle);
    for (id, start, path, end) in [
        ("parse.host.ipv4-number", "http://0x7f.1", "/p", ""),
        ("parse.host.backslash", "http://a.example\\@b.example", "/", ""),
        ("parse.host.missing-slashes", "http:a.example", "/", ""),
        ("parse.path.escaped-dots", "http://a.example", "/p/%2e%2e/q", ""),
        ("parse.path.url.drive-segment-kept", "https://a.example", "/a/c:/..", ""),
        ("parse.acceptance.url.ascii-punycode-checked", "http://xn--a.example", "/", ""),
        ("parse.acceptance.ada.bidi-rule-per-label", "http://1.\u{5D0}", "/", ""),
        ("parse.port.http.large-port-dropped", "http://a.example:65616", "/", ""),
        ("parse.query.http.punctuation-accepted", "http://a.example", "/", "?k[]=1"),
        ("parse.acceptance.uriparse.ipvfuture-refused", "http://[v1.a]", "/", ""),
    ] {
        let query = if end.is_empty() { "?k=v&l=%41" } else { "&l=%41" };
        let mut variants = vec![
            format!("{start}{path}{end}"),
            format!("{start}{path}{end}").to_ascii_uppercase(),
            format!("{start}/x/./..{path}{end}"),
            format!("{start}{path}{end}{query}"),
            format!("{}/x/..{path}{end}{query}#f", start.to_ascii_uppercase()),
        ];
        let at_fault = id.split('.').nth(2).and_then(|name| oracle.find(name));
        if at_fault.is_none_or(|id| oracle.parser(id).standard() == Standard::Whatwg) {
            variants.extend([
                format!(" {start}{path}{end}\r\n"),
                format!("\t{}/./{}{query} ", start.to_ascii_uppercase(), &path[1..]),
            ]);
        }
        for variant in variants {
            assert!(ids(&mut triage, &parse(&variant)).iter().any(|found| found == id), "{id} {variant:?}");
        }
    }
}

#[test]
fn noise_does_not_move_the_id_of_an_unexplained_finding() {
    let drops_underscore = |_: &Request<'_>, reading: Reading| match reading
        .value(Component::Host)
        .map(<[u8]>::to_vec)
    {
        Some(host) => reading
            .with(Component::Host, Some(host.into_iter().filter(|&byte| byte != b'_').collect::<Vec<_>>())),
        None => reading,
    };
    let oracle = Oracle::new(vec![Box::new(Altered(linked("url"), drops_underscore))]);
    for input in [
        "http://a_b.example/",
        " HTTPS://u@A_B.example:443/x/../y?k=v#f\n",
        "x://_",
        "file://a%5Fb/c:/..",
        "ws:\\\\a\t_",
    ] {
        let found = ids(&mut triage(&oracle), &parse(input));
        let unexplained: Vec<_> = found.iter().filter(|id| id.contains("unexplained")).collect();
        assert_eq!(unexplained, ["parse.host.url.unexplained-underscore-in-host"], "{input:?}");
    }
}
