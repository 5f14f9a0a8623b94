//! One contract for every adapter.

use urldiff::Component::{self, *};
use urldiff::parsers::{Standard, linked};
use urldiff::{Field, Op, Outcome, Request};

const FIELDS: [Component; 7] = [Scheme, Userinfo, Host, Port, Path, Query, Fragment];

/// Checks every field that an adapter exposes. `-` stands for absent.
fn expect(request: &Request<'_>, values: [&str; 7]) {
    for parser in linked().iter().filter(|parser| parser.supports(request.op())) {
        let reading = parser.read(request);
        assert_eq!(reading.outcome(), Outcome::Accepted, "{}", parser.name());
        for (field, value) in FIELDS.into_iter().zip(values) {
            let expected = match (parser.name(), field, value) {
                ("http", Userinfo | Fragment, _) => Field::NotExposed,
                (_, _, "-") => Field::Absent,
                _ => Field::Present(value.as_bytes()),
            };
            assert_eq!(reading.field(field), expected, "{} {field}", parser.name());
        }
    }
}

#[test]
fn fields_are_raw_and_without_delimiters() {
    let request = Request::new(Op::Parse, b"https://u:p%40@a.example:81/x%2Fy?q=%20#f%41");
    expect(&request, ["https", "u:p%40", "a.example", "81", "/x%2Fy", "q=%20", "f%41"]);
    expect(&Request::new(Op::Parse, b"http://[::1]/??#"), ["http", "-", "[::1]", "-", "/", "?", ""]);
}

#[test]
fn empty_is_not_absent() {
    expect(&Request::new(Op::Parse, b"http://a.example/?#"), ["http", "-", "a.example", "-", "/", "", ""]);
    expect(&Request::new(Op::Parse, b"http://a.example/"), ["http", "-", "a.example", "-", "/", "-", "-"]);
    expect(&Request::resolve(b"x:///p", b"x:/"), ["x", "-", "", "-", "/p", "-", "-"]);
    expect(&Request::resolve(b"x:/p", b"x:/"), ["x", "-", "-", "-", "/p", "-", "-"]);
}

#[test]
fn the_fragment_of_a_base_plays_no_part() {
    expect(
        &Request::resolve(b"../z", b"http://a.example/x/y?q#f"),
        ["http", "-", "a.example", "-", "/z", "-", "-"],
    );
}

#[test]
fn a_refusal_is_reported_and_bytes_that_an_api_cannot_take_are_skipped() {
    for parser in linked().iter().filter(|parser| parser.supports(Op::Parse)) {
        let outcome = |input: &[u8]| parser.read(&Request::new(Op::Parse, input)).outcome();
        assert_eq!(outcome(b"http://a b/"), Outcome::Rejected, "{}", parser.name());
        assert_eq!(outcome(b"http://a\0b/"), Outcome::Rejected, "{}", parser.name());
        let takes_bytes = ["http", "uriparse"].contains(&parser.name());
        assert_eq!(outcome(b"http://a/\xff"), if takes_bytes { Outcome::Rejected } else { Outcome::Skipped });
    }
}

#[test]
fn each_names_its_standard_and_the_version_in_the_lock_file() {
    let lock = include_str!("../../../Cargo.lock").replace("\r\n", "\n");
    for parser in linked() {
        let (package, standard) = match parser.name().split('+').next().unwrap() {
            "url" => ("url", Standard::Whatwg),
            "ada" => ("ada-url", Standard::Whatwg),
            "http" => ("http", Standard::RequestTarget),
            "form-urlencoded" => ("form_urlencoded", Standard::Whatwg),
            "serde-urlencoded" => ("serde_urlencoded", Standard::Whatwg),
            "percent-encoding" => ("percent-encoding", Standard::Whatwg),
            "serde-qs" => ("serde_qs", Standard::Rfc3986),
            name => (name, Standard::Rfc3986),
        };
        assert_eq!(parser.standard(), standard);
        assert!(
            lock.contains(&format!("name = \"{package}\"\nversion = \"{}\"\n", parser.version())),
            "{package}"
        );
    }
}

#[test]
fn decoded_fields_are_decoded_once() {
    let pairs = r#"[["b","%41 "],["a",""]]"#;
    for (op, input, fields) in [
        (Op::Target, "/a+b/%252F%2F?b=%2541+&a=", vec![(Segments, r#"["a+b","%2F/"]"#), (Pairs, pairs)]),
        (
            Op::Query,
            "b=%2541+&a=",
            vec![(Pairs, pairs), (Chosen, r#"[["a",""],["b","%41 "]]"#), (Nested, r#"{"a":"","b":"%41 "}"#)],
        ),
        (Op::Percent, "%2541+/", vec![(Decoded, "%41+/"), (Encoded, "%2541%2B%2F")]),
        (Op::Normalize, "HTTP://A.example/x/../y", vec![(Serialized, "http://a.example/y")]),
    ] {
        for parser in linked().iter().filter(|parser| parser.supports(op)) {
            let reading = parser.read(&Request::new(op, input.as_bytes()));
            let exposed: Vec<_> =
                fields.iter().filter(|(field, _)| reading.field(*field) != Field::NotExposed).collect();
            assert!(!exposed.is_empty(), "{} {op}", parser.name());
            for (field, value) in exposed {
                assert_eq!(
                    reading.field(*field),
                    Field::Present(value.as_bytes()),
                    "{} {field}",
                    parser.name()
                );
            }
        }
    }
}
