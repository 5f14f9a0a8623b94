//! The types at the root, `parsers`, `audit` and `fuzz_target!`. The functions that no test calls are there to be
//! compiled.
#![allow(dead_code, clippy::type_complexity, clippy::extra_unused_lifetimes)]

use std::cell::Cell;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::str::FromStr;

use serde::Serialize;
use serde::de::DeserializeOwned;
use urldiff::audit::{self, Audit, Bypass, Decision, Policy, Report};
use urldiff::parsers::{self, Parser, Standard};
use urldiff::{__target, Component, Field, Op, Outcome, Reading, Request};

implements!(Component, Op, Outcome, Standard, Policy => Copy + Debug + Display + Ord + Hash);
implements!(Field<'static> => Copy + Debug + Eq);
implements!(Request<'static> => Copy + Debug);
implements!(Reading, Audit, Report, Bypass => Clone + Debug);
implements!(Decision => Clone + Debug + Eq + From<bool>);
implements!(audit::Error => Clone + Eq + std::error::Error);

fn requests<'a>() {
    let _: fn(Op, &'a [u8]) -> Request<'a> = Request::new;
    let _: fn(&'a [u8], &'a [u8]) -> Request<'a> = Request::resolve;
    let _: fn(&Request<'a>) -> Op = Request::op;
    let _: fn(&Request<'a>) -> &'a [u8] = Request::input;
    let _: fn(&Request<'a>) -> Option<&'a [u8]> = Request::base;
    let _: fn(&Request<'a>) -> Option<(&'a str, Option<&'a str>)> = Request::as_text;
    let _: fn(&Request<'a>) -> bool = Request::wants_detail;
}

fn readings<B, V, D, S, P, F>()
where
    B: AsRef<[u8]>,
    V: AsRef<[u8]>,
    D: Display,
    S: IntoIterator<Item = B>,
    P: IntoIterator<Item = (B, V)>,
    F: FnOnce() -> B,
{
    let _: [fn() -> Reading; 2] = [Reading::accepted, Reading::skipped];
    let _: fn(&Request<'_>, D) -> Reading = Reading::rejected;
    let _: fn(Reading, Component, Option<B>) -> Reading = Reading::with;
    let _: fn(Reading, S) -> Reading = Reading::with_segments;
    let _: fn(Reading, Component, P) -> Reading = Reading::with_pairs;
    let _: fn(Reading, &Request<'_>, F) -> Reading = Reading::with_serialized::<B>;
    let _: fn(&Reading) -> Outcome = Reading::outcome;
    let _: fn(&Reading, Component) -> Field<'_> = Reading::field;
}

/// `Field` can get no new variant, as users match on it without a wildcard.
fn exhaustive(field: Field<'_>) -> Option<&[u8]> {
    match field {
        Field::Present(bytes) => Some(bytes),
        Field::Absent | Field::NotExposed => None,
    }
}

fn covariant<'a>(both: (Request<'static>, Field<'static>)) -> (Request<'a>, Field<'a>) {
    both
}

const fn constant() -> [&'static str; 5] {
    [
        Component::Host.name(),
        Op::Parse.name(),
        Outcome::Hung.name(),
        Standard::Whatwg.name(),
        Policy::PathPrefix.name(),
    ]
}

fn audits<D: Into<Decision>, F: Fn(&str) -> D + Send + 'static>(report: Report, bypass: Bypass) {
    let _: fn(Policy) -> Audit = Audit::new;
    let _: [fn(Audit, &str) -> Audit; 4] = [Audit::allow, Audit::protect, Audit::parameter, Audit::example];
    let _: fn(Audit, usize) -> Audit = Audit::runs;
    let _: fn(Audit, u64) -> Audit = Audit::seed;
    let _: fn(&Audit, F, Box<dyn Parser>) -> Result<Report, audit::Error> = Audit::run::<D>;
    let _ = [Decision::Allow, Decision::Rewrite(String::new()), Decision::Deny];
    let _: (usize, usize, Vec<Bypass>) = (report.tried, report.allowed, report.bypasses);
    let _: [String; 5] = [bypass.cause, bypass.saw, bypass.did, bypass.why, bypass.fix];
    let _: [Vec<u8>; 2] = [bypass.witness, bypass.example];
}

/// What `fuzz_target!` calls.
fn entry_points() {
    let _: fn(Op, Vec<Box<dyn Parser>>, Option<&str>) = __target::start;
    let _: fn(&[u8]) = __target::test;
    let _: fn(&mut [u8], usize, usize, u32, fn(&mut [u8], usize, usize) -> usize) -> usize = __target::mutate;
}

/// Nothing runs it here; `.ci/run` runs the targets of `fuzz/`. Only `cli` brings `libfuzzer-sys`.
#[cfg(feature = "cli")]
#[allow(unsafe_code, missing_docs)]
mod fuzz_target {
    urldiff::fuzz_target!(urldiff::Op::Parse, vec![Box::new(super::Least(Default::default()))],);
}

/// Has only the required methods. The `Cell` keeps `Sync` from becoming a bound of the trait.
struct Least(Cell<usize>);

impl Parser for Least {
    fn name(&self) -> &str {
        "least"
    }

    fn version(&self) -> &str {
        "1"
    }

    fn standard(&self) -> Standard {
        Standard::Rfc3986
    }

    fn read(&self, _: &Request<'_>) -> Reading {
        Reading::accepted().with(Component::Host, Some("b.example"))
    }
}

/// Has every method. The borrow keeps `'static` from becoming a bound of the trait.
struct Most<'a>(&'a str);

impl Parser for Most<'_> {
    fn name(&self) -> &str {
        self.0
    }

    fn version(&self) -> &str {
        "1"
    }

    fn standard(&self) -> Standard {
        Standard::Whatwg
    }

    fn supports(&self, _: Op) -> bool {
        true
    }

    fn read(&self, _: &Request<'_>) -> Reading {
        Reading::skipped()
    }

    fn failure(&self) -> Option<String> {
        Some("gone".to_owned())
    }
}

fn sendable(parser: Box<dyn Parser>) -> impl Send {
    parser
}

#[test]
fn a_parser_from_outside_keeps_its_defaults_and_can_be_audited() {
    let parser: Box<dyn Parser> = Box::new(Least(Cell::new(0)));
    assert!(parser.supports(Op::Parse) && !parser.supports(Op::Resolve) && parser.failure().is_none());
    let audit = Audit::new(Policy::HostAllowlist).allow("a.example").example("https://a.example/").runs(100);
    let report = audit.run(|url| url == "https://a.example/", parser).unwrap();
    assert_eq!(report.bypasses[0].example, b"https://a.example/");
}

#[test]
fn each_crate_is_still_linked_under_its_name() {
    let linked: Vec<Box<dyn Parser>> = parsers::linked();
    let names = "url ada http fluent-uri iri-string uriparse form-urlencoded serde-urlencoded serde-qs \
                 percent-encoding urlencoding";
    for name in names.split(' ') {
        assert!(linked.iter().any(|parser| parser.name() == name), "{name}");
    }
}

#[track_caller]
fn assert_named<T>(name_of: fn(T) -> &'static str, variants: &[T], names: &str)
where
    T: Copy + Debug + Display + Ord + FromStr<Err = String> + Serialize + DeserializeOwned,
{
    assert!(variants.is_sorted() && variants.len() == names.split(' ').count());
    for (&variant, name) in variants.iter().zip(names.split(' ')) {
        assert_eq!((name_of(variant), &*variant.to_string(), name.parse()), (name, name, Ok(variant)));
        assert_eq!(serde_json::to_value(variant).unwrap(), name);
        assert_eq!(serde_json::from_value::<T>(name.into()).unwrap(), variant);
    }
}

#[test]
fn each_variant_keeps_its_name_and_its_order() {
    use Component as C;
    assert_named(
        C::name,
        &[
            C::Scheme,
            C::Userinfo,
            C::Host,
            C::Port,
            C::Path,
            C::Query,
            C::Fragment,
            C::Segments,
            C::Pairs,
            C::Chosen,
            C::Nested,
            C::Decoded,
            C::Encoded,
            C::Serialized,
            C::Acceptance,
            C::Crash,
        ],
        "scheme userinfo host port path query fragment segments pairs chosen nested decoded encoded serialized \
         acceptance crash",
    );
    assert_named(
        Op::name,
        &[Op::Parse, Op::Resolve, Op::Roundtrip, Op::Normalize, Op::Target, Op::Query, Op::Percent],
        "parse resolve roundtrip normalize target query percent",
    );
    assert_named(
        Outcome::name,
        &[Outcome::Accepted, Outcome::Rejected, Outcome::Skipped, Outcome::Crashed, Outcome::Hung],
        "accepted rejected skipped crashed hung",
    );
    assert_named(
        Standard::name,
        &[Standard::Rfc3986, Standard::Whatwg, Standard::RequestTarget],
        "rfc3986 whatwg request-target",
    );
    assert_named(
        Policy::name,
        &[
            Policy::HostAllowlist,
            Policy::PublicAddress,
            Policy::LocalRedirect,
            Policy::PathPrefix,
            Policy::QueryParameter,
        ],
        "host-allowlist public-address local-redirect path-prefix query-parameter",
    );
}
