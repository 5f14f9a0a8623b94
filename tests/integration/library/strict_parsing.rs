//! The strict decoder's errors, resolution and decoding.

use urldiff::strict::ErrorKind::*;
use urldiff::strict::{self, parse, parse_request_target};

#[test]
fn an_error_has_a_kind_and_the_offset_at_fault() {
    for (input, kind, offset) in [
        (&b"http://a.example/a b"[..], InvalidByte, 18),
        (b"http://a.example/\xff", InvalidByte, 17),
        (b"/\0", InvalidByte, 1),
        (b"/a%4", InvalidEscape, 2),
        (b"//a:8x/", InvalidPort, 5),
        (b"//u:p@a:x", InvalidPort, 8),
        (b"//u:p w@a", InvalidByte, 5),
        (b"//a@b@c", InvalidByte, 5),
        (b"//[::1", InvalidIpLiteral, 6),
        (b"//[::1]x", InvalidByte, 7),
        (b"//[::1.2.3.256]", InvalidIpLiteral, 11),
        (b"1:b", ColonInFirstSegment, 1),
        (b"a#b#c", InvalidByte, 3),
    ] {
        let error = parse(input).unwrap_err();
        assert_eq!((error.kind(), error.offset()), (kind, offset), "{}", input.escape_ascii());
    }
    for (input, kind, offset) in
        [("", Empty, 0), ("/p#f", UnexpectedFragment, 2), ("a.example", MissingScheme, 9)]
    {
        let error = parse_request_target(input).unwrap_err();
        assert_eq!((error.kind(), error.offset()), (kind, offset), "{input}");
    }
}

#[test]
fn decoding_refuses_bad_escapes_and_bad_utf8_where_they_stand() {
    for (input, kind, offset) in [
        ("%", InvalidEscape, 0),
        ("a%4", InvalidEscape, 1),
        ("%G0", InvalidEscape, 0),
        ("%+1", InvalidEscape, 0),
        ("%４１", InvalidEscape, 0),
        ("%41b%FF", InvalidUtf8, 4),
        ("%C0%AF", InvalidUtf8, 0),
        ("%ED%A0%80", InvalidUtf8, 0),
    ] {
        let error = strict::decode(input).unwrap_err();
        assert_eq!((error.kind(), error.offset()), (kind, offset), "{input}");
    }
    assert_eq!(strict::decode("%252e%2F+").unwrap(), "%2e/+");
}

/// RFC 3986, sections 5.4.1 and 5.4.2.
#[test]
fn the_examples_of_the_rfc_resolve() {
    let base = parse("http://a/b/c/d;p?q").unwrap();
    #[rustfmt::skip]
    let examples = [
        ("g:h", "g:h"), ("g", "http://a/b/c/g"), ("./g", "http://a/b/c/g"), ("g/", "http://a/b/c/g/"),
        ("/g", "http://a/g"), ("//g", "http://g"), ("?y", "http://a/b/c/d;p?y"), ("g?y", "http://a/b/c/g?y"),
        ("#s", "http://a/b/c/d;p?q#s"), ("g#s", "http://a/b/c/g#s"), ("g?y#s", "http://a/b/c/g?y#s"),
        (";x", "http://a/b/c/;x"), ("g;x", "http://a/b/c/g;x"), ("g;x?y#s", "http://a/b/c/g;x?y#s"),
        ("", "http://a/b/c/d;p?q"), (".", "http://a/b/c/"), ("./", "http://a/b/c/"), ("..", "http://a/b/"),
        ("../", "http://a/b/"), ("../g", "http://a/b/g"), ("../..", "http://a/"), ("../../", "http://a/"),
        ("../../g", "http://a/g"),

        ("../../../g", "http://a/g"), ("../../../../g", "http://a/g"), ("/./g", "http://a/g"),
        ("/../g", "http://a/g"), ("g.", "http://a/b/c/g."), (".g", "http://a/b/c/.g"), ("g..", "http://a/b/c/g.."),
        ("..g", "http://a/b/c/..g"), ("./../g", "http://a/b/g"), ("./g/.", "http://a/b/c/g/"),
        ("g/./h", "http://a/b/c/g/h"), ("g/../h", "http://a/b/c/h"), ("g;x=1/./y", "http://a/b/c/g;x=1/y"),
        ("g;x=1/../y", "http://a/b/c/y"), ("g?y/./x", "http://a/b/c/g?y/./x"), ("g?y/../x", "http://a/b/c/g?y/../x"),
        ("g#s/./x", "http://a/b/c/g#s/./x"), ("g#s/../x", "http://a/b/c/g#s/../x"), ("http:g", "http:g"),
    ];
    for (reference, target) in examples {
        assert_eq!(base.resolve(&parse(reference).unwrap()).unwrap().to_string(), target, "{reference}");
    }
    assert_eq!(strict::remove_dot_segments("mid/content=5/../6"), "mid/6");
}

#[test]
fn a_resolved_path_never_turns_into_a_host() {
    let target = parse("x:/").unwrap().resolve(&parse("/.//b.example").unwrap()).unwrap();
    assert_eq!((target.host(), target.path()), (None, "//b.example"));
    assert_eq!(parse(&target.to_string()).unwrap().host(), None);
    assert_eq!(parse("/relative").unwrap().resolve(&parse("a").unwrap()).unwrap_err().kind(), InvalidBase);
}
