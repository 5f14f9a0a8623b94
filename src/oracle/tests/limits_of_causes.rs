//! Limits and rare characters, which random inputs seldom meet: a cause acts on one side of its edge only.

use crate::model::Standard;
use crate::model::{Op, Request};
use crate::oracle::causes::deviations::{self, Switches};
use crate::oracle::causes::{self, Cause};

fn acts(cause: &'static Cause, request: &Request<'_>) -> bool {
    let has_it = |standard: &&Standard| deviations::of(**standard).any(|other| other == cause);
    let (standard, causes) = (*Standard::ALL.iter().find(has_it).unwrap(), [cause]);
    let mut switches = Switches::new(&causes, 1);
    deviations::predict(standard, request, &mut switches);
    switches.fired != 0
}

#[test]
fn a_limit_acts_from_the_first_length_above_it() {
    for (name, start, piece, end, most) in [
        ("long-input-refused", "/", "a", "", 65_533),
        ("long-scheme-refused", "", "a", "://a.example/", 64),
        ("scheme-over-40-refused", "", "a", "://a.example/", 40),
        ("long-host-dropped", "http://", "a", "/", 255),
        ("many-colons-refused", "http://", ":", "@a.example/", 8),
        ("long-port-refused", "http://a.example:", "0", "/", 5),
        ("long-label-refused", "http://\u{E9}", "a", "/", 999),
        ("long-domain-loses-start", "http://\u{E9}.", "a", "/", 4082),
        ("long-domain-refused", "http://%61", "a", "/", 16_383),
    ] {
        let acts_on = |count| {
            let input = [start, &piece.repeat(count), end].concat();
            acts(causes::named(name).unwrap(), &Request::new(Op::Parse, input.as_bytes()))
        };
        assert_eq!([most, most + 1, most + 2].map(acts_on), [false, true, true], "{name}");
    }
}

#[test]
fn old_tables_differ_in_just_their_own_characters() {
    for (name, changed, unchanged) in [
        ("old-mapping-table", "\u{1E9E}", "\u{DF}"),
        ("old-mapping-table", "a\u{1D173}", "a\u{AD}"),
        ("old-mapping-table", "a\u{2061}", "a\u{2060}"),
        ("stale-properties", "\u{5D0}\u{1734}", "\u{5D0}\u{1733}"),
    ] {
        let acts_on = |host| {
            acts(causes::named(name).unwrap(), &Request::new(Op::Parse, format!("http://{host}/").as_bytes()))
        };
        assert_eq!([changed, unchanged].map(acts_on), [true, false], "{changed}");
    }
}

#[test]
fn a_quadratic_model_stops_at_its_own_limit() {
    let acts_on = |length: usize| {
        let reference = format!("{}/..q/r/..", "a".repeat(length - "//..q/r/..".len()));
        let request = Request::resolve(reference.as_bytes(), b"http://a.example/");
        acts(causes::named("dots-sought-as-text").unwrap(), &request)
    };
    assert_eq!([8192, 8193, 8194].map(acts_on), [true, false, false]);
}
