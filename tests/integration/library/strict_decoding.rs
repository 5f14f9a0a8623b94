//! The strict decoder after the split: targets, queries, dialects, normal forms, hosts and the builder.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use urldiff::strict::ErrorKind::{self, *};
use urldiff::strict::percent::{self, BadEscape, EncodeSet};
use urldiff::strict::{
    self, BuildError, Builder, Dialect, Error, Host, Limits, Parameters, Query, Segment, Target, Value,
};

fn refusal<T: std::fmt::Debug>(result: Result<T, Error>) -> (ErrorKind, usize) {
    let error = result.unwrap_err();
    (error.kind(), error.offset())
}

#[test]
fn a_target_is_split_first_and_decoded_once() {
    let target = Target::parse("/s?tag=x&tag=%ED%95%9C&flag&empty=&sym=%2B").unwrap();
    assert_eq!(
        target.query().pairs().collect::<Vec<_>>(),
        [("tag", "x"), ("tag", "한"), ("flag", ""), ("empty", ""), ("sym", "+")]
    );
    let query = Query::parse("a%26b%3Dc=d=e+f;g=h?").unwrap();
    assert_eq!(query.pairs().collect::<Vec<_>>(), [("a&b=c", "d=e f;g=h?")]);
    for (input, segments) in [
        ("/a+b/c%2Fd", &["a+b", "c/d"][..]),
        ("/a/%2e%2E/b/.%2e/./c?", &["c"]),
        ("/a/%252e%252e/b", &["a", "%2e%2e", "b"]),
        ("/a/..%2Fb", &["a", "../b"]),
        ("/../..", &[""]),
        ("/a/.", &["a", ""]),
        ("//a//../b", &["", "a", "b"]),
    ] {
        assert_eq!(Target::parse(input).unwrap().segments(), segments, "{input}");
    }
    assert_eq!(
        Target::parse_merging_slashes("//a//../b//", &Limits::default()).unwrap().segments(),
        ["b", ""]
    );
}

#[test]
fn a_target_is_refused_with_a_kind_and_an_offset() {
    for (input, kind, offset) in [
        ("", Empty, 0),
        ("a", MissingSlash, 0),
        ("/a#f", UnexpectedFragment, 2),
        ("/a?b#f", UnexpectedFragment, 4),
        ("/a b", InvalidByte, 2),
        ("/?k[]=1", InvalidByte, 3),
        ("/é", InvalidByte, 1),
        ("/a/%", InvalidEscape, 3),
        ("/%4/", InvalidEscape, 1),
        ("/?k=%G0", InvalidEscape, 4),
        ("/?%+1", InvalidEscape, 2),
        ("/%４１", InvalidByte, 2),
        ("/%41%C0%AF", InvalidUtf8, 4),
        ("/%41%00", ControlCharacter, 4),
        ("/%C2%85/..", ControlCharacter, 1),
        ("/?a&&b", EmptyField, 4),
        ("/?a&", EmptyField, 4),
        ("/?a&=b", EmptyKey, 4),
    ] {
        assert_eq!(refusal(Target::parse(input)), (kind, offset), "{input}");
    }
    assert_eq!(Target::parse("/?k=%0A").unwrap().query().first("k"), Some("\n"));
}

#[test]
fn each_limit_is_exact() {
    let pairs = |count| format!("/?{}", vec!["a"; count].join("&"));
    for (fits, past, kind) in [
        ("/".to_owned() + &"a".repeat(8191), "/".to_owned() + &"a".repeat(8192), TooLong),
        ("/.".repeat(256), "/.".repeat(257), TooManySegments),
        (pairs(1000), pairs(1001), TooManyPairs),
    ] {
        assert!(Target::parse(&fits).is_ok());
        assert_eq!(refusal(Target::parse(&past)).0, kind);
    }
    assert!(Dialect::Nested.parse("a[b][c][d][e][f]=1").is_ok());
    let mut lifted = Limits::default();
    (lifted.depth, lifted.length) = (usize::MAX, usize::MAX);
    assert_eq!(
        refusal(Dialect::Nested.parse_with(&format!("a{}", "[b]".repeat(100_000)), &lifted)).0,
        TooDeep
    );
}

fn text(text: &str) -> Value {
    Value::Text(text.to_owned())
}

#[test]
fn each_dialect_reads_its_lists() {
    let expected = Parameters::from([("a".to_owned(), Value::List(vec![text("1"), text("2,|")]))]);
    for (dialect, query) in [
        (Dialect::Repeated, "a=1&a=2,%7C"),
        (Dialect::Comma, "a=1,2%2C%7C"),
        (Dialect::Pipe, "a=1|2,%7C"),
        (Dialect::Brackets, "a[]=1&a%5B%5D=2,%7C"),
        (Dialect::Indexed, "a[1]=2,%7C&a[0]=1"),
        (Dialect::Nested, "a[]=1&a[]=2,%7C"),
    ] {
        assert_eq!(dialect.parse(query).as_ref(), Ok(&expected), "{query}");
    }
}

#[test]
fn an_ambiguous_or_dangerous_key_is_refused() {
    for (dialect, query, kind, offset) in [
        (Dialect::Nested, "x&__proto__[a]=1", ForbiddenKey, 2),
        (Dialect::Nested, "a[constructor]=1", ForbiddenKey, 0),
        (Dialect::Nested, "a%5B%70rototype%5D=1", ForbiddenKey, 0),
        (Dialect::Nested, "a[b][c][d][e][f][g]=1", TooDeep, 0),
        (Dialect::Nested, "a=1&a[b]=2", ConflictingKey, 4),
        (Dialect::Nested, "a[b]=1&a[b]=2", ConflictingKey, 7),
        (Dialect::Nested, "a[]=1&a[0]=2", ConflictingKey, 6),
        (Dialect::Nested, "a[][b]=1", InvalidKey, 0),
        (Dialect::Nested, "a[b%5D=1", InvalidKey, 0),
        (Dialect::Nested, "a[b]c=1", InvalidKey, 0),
        (Dialect::Nested, "[a]=1", EmptyKey, 0),
        (Dialect::Indexed, "a[1000]=1", InvalidIndex, 0),
        (Dialect::Indexed, "a[99999999999999999999999]=1", InvalidIndex, 0),
        (Dialect::Indexed, "a[0]=1&a[2]=2", InvalidIndex, 7),
        (Dialect::Indexed, "a[01]=1", InvalidKey, 0),
        (Dialect::Brackets, "a[b]=1", InvalidKey, 0),
        (Dialect::Repeated, "a[]=1", InvalidByte, 1),
    ] {
        assert_eq!(refusal(dialect.parse(query)), (kind, offset), "{query}");
    }
}

#[test]
fn parameters_and_credentials_are_split_before_they_are_decoded() {
    let segment = Segment::parse("a;k=v%3Bw=x").unwrap();
    assert_eq!((segment.name(), segment.parameters().collect::<Vec<_>>()), ("a", vec![("k", "v;w=x")]));
    assert_eq!(
        [refusal(Segment::parse("%2e.;k")), refusal(Segment::parse("a;=v"))],
        [(DotSegment, 0), (EmptyKey, 2)]
    );
    let uri = strict::parse("//u%3Av:p:q@a").unwrap();
    assert_eq!((uri.user(), uri.password()), (Some("u%3Av"), Some("p:q")));
    assert_eq!(strict::parse("//u@a").unwrap().password(), None);
}

#[test]
fn normal_forms() {
    for (input, normal) in [
        ("eXAMPLE://a/./b/../b/%63/%7bfoo%7d", "example://a/b/c/%7Bfoo%7D"),
        ("http://a.example:/", "http://a.example/"),
        ("HTTPS://U@%41.example:0443?%7e#%7E", "https://U@a.example/?~#~"),
        ("telnet://a:23", "telnet://a/"),
        ("x://a:00/a/%2E%2e/b?", "x://a:0/b?"),
        ("x:/.//b.example", "x:/.//b.example"),
        ("../%61/%2e%2e/b", "../a/%2E%2E/b"),
    ] {
        assert_eq!(strict::parse(input).unwrap().normalize(), normal);
    }
    assert_eq!(
        strict::parse_with_zone("x://[FE80::1%25ETH0]/").unwrap().normalize(),
        "x://[fe80::1%25ETH0]/"
    );
    let equivalent = |a, b| strict::parse(a).unwrap().is_equivalent(&strict::parse(b).unwrap());
    assert!(
        equivalent("http://a.example", "HTTP://a.example:80/")
            && !equivalent("http://a/%2F", "http://a//")
            && !equivalent("x:?", "x:")
    );
}

#[test]
fn shapes_of_the_known_schemes() {
    let valid = "http://a/?q#f https://a ws://a/?q wss://a:1 ftp://u:p@a/f file:/p file://h/p mailto:u@a,v@b?subject=x \
                 news:comp.lang news://a/comp.lang telnet://u@a:23/ rtsp://a/s rtspu://a";
    valid.split(' ').for_each(|uri| assert_eq!(strict::parse(uri).unwrap().check_shape(), Ok(()), "{uri}"));
    for (uri, kind, offset) in [
        ("https:///p", MissingHost, 8),
        ("http://u@a/", UnexpectedComponent, 7),
        ("http://a:65536/", InvalidPort, 9),
        ("ftp://a/?q", UnexpectedComponent, 9),
        ("file://h:1/p", UnexpectedComponent, 9),
        ("file:p", InvalidPath, 5),
        ("mailto://u@a", UnexpectedComponent, 9),
        ("mailto:nobody", InvalidPath, 7),
        ("news:", InvalidPath, 5),
        ("telnet://a/p", InvalidPath, 10),
        ("javascript:x", UnknownScheme, 0),
    ] {
        assert_eq!(refusal(strict::parse(uri).unwrap().check_shape()), (kind, offset), "{uri}");
    }
}

#[test]
fn hosts_by_kind() {
    assert_eq!(Host::parse("[v1.a:b]"), Ok(Host::IpvFuture("v1.a:b")));
    assert_eq!(Host::parse("%31.2.3.4"), Ok(Host::Ipv4([1, 2, 3, 4].into())));
    assert!(
        ["1.2.3.04", "0x7f.1", "2130706433", "a.0x.", "127%E3%80%821", "127.0.0.1%C2%AD"]
            .iter()
            .all(|name| Host::parse(name).unwrap().may_be_a_number())
    );
    let input = "http://[fe80::1%25eth%30]:81/";
    assert_eq!(refusal(strict::parse(input)), (InvalidIpLiteral, 15));
    assert_eq!(
        strict::parse_with_zone(input).unwrap().parsed_host().unwrap().unwrap().to_string(),
        "[fe80::1%25eth0]"
    );
    assert!(["[::1%25]", "[::1%eth0]", "[v1.a%25b]"].iter().all(|host| Host::parse_with_zone(host).is_err()));
    assert_eq!(refusal(strict::parse("//a%FF").unwrap().parsed_host()), (InvalidUtf8, 3));
}

#[cfg(feature = "idn")]
#[test]
fn deceptive_labels_are_told_from_foreign_ones() {
    use strict::idn::{self, WarningKind};
    let warned = |name| {
        idn::warnings(name).into_iter().map(|warning| (warning.kind, warning.looks_like)).collect::<Vec<_>>()
    };
    assert_eq!(warned("xn--pple-43d.example"), [(WarningKind::MixedScript, Some("apple".into()))]);
    assert!(
        [&*("\u{AD}".repeat(3000) + "\u{430}pple"), "a\u{9E7}b"]
            .iter()
            .all(|name| !idn::warnings(name).is_empty())
    );
    assert_eq!(warned("\u{440}\u{430}\u{443}.example"), [(WarningKind::Confusable, Some("pay".into()))]);
    assert!(
        ["rn.example", "bücher.example", "пример.example", "日本語abcです.example", "한국a.example"]
            .iter()
            .all(|name| warned(name).is_empty())
    );
    assert!(["a/b", "xn--a", "", "a\u{2100}b"].iter().all(|name| idn::to_ascii(name).is_err()));
}

#[test]
fn what_would_not_read_back_is_not_written() {
    let unc = Builder::new("file").host("").segment("").segment("b.example");
    assert_eq!(unc.build(), Err(BuildError::Segment));
    assert_eq!(Builder::new("file").host("").segment("a").build().as_deref(), Ok("file:///a"));
    for host in ["[fe80::1%25eth0]", "0x7f.1", "", "é.example", "%61"] {
        assert_eq!(Builder::new("http").host(host).build(), Err(BuildError::Host), "{host}");
    }
    let long = Parameters::from([("a".to_owned(), Value::List(vec![text("1"); 1001]))]);
    assert_eq!(Dialect::Comma.serialize(&long), Err(BuildError::Limit));
}

const TRICKY: &str = r"[a1%2e./?#&=+;:@,|\[\] \\'é\x00]{0,5}";

fn values() -> impl Strategy<Value = Value> {
    TRICKY.prop_map(Value::Text).prop_recursive(3, 12, 3, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..3).prop_map(Value::List),
            prop::collection::btree_map("[ab1&é]{1,2}", inner, 0..3).prop_map(Value::Map)
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn decoding_undoes_encoding_for_every_set(text in prop_oneof![TRICKY, ".*"], bytes: Vec<u8>) {
        use EncodeSet::*;
        for (set, template) in [(Userinfo, "//_@h"), (Segment, "/x_"), (Path, "/x_"), (QueryPart, "?_"), (Fragment, "#_"), (Form, "?_"), (Component, "//_")] {
            let encoded = percent::encode(&text, set);
            let decoded = if set == Form { percent::decode_form(&*encoded) } else { percent::decode(&*encoded) };
            prop_assert_eq!(decoded.unwrap(), &*text);
            prop_assert!(strict::parse(&template.replace('_', &encoded)).is_ok());
            prop_assert_eq!(matches!(encoded, std::borrow::Cow::Borrowed(_)), encoded == text);
            if set != Form {
                prop_assert_eq!(percent::decode_bytes(&*percent::encode(&bytes, set)).unwrap().into_owned(), bytes.clone());
            }
        }
    }

    #[test]
    fn the_depth_is_the_number_of_rounds_that_change_something(input in "[%2536ae]{0,14}") {
        let once = |text: &Vec<u8>| Some(percent_encoding::percent_decode(text).collect::<Vec<u8>>()).filter(|decoded| decoded != text);
        prop_assert_eq!(percent::encoding_depth(&input), std::iter::successors(Some(input.clone().into_bytes()), once).count() - 1);
    }

    #[test]
    fn the_lenient_policies_agree_with_the_strict_one_and_never_fail(input in "(%|%4|%41|%C3|%A9|%ff|é|a){0,6}") {
        let [kept, replaced] = [BadEscape::Keep, BadEscape::Replace].map(|policy| percent::decode_with(&input, policy).unwrap());
        match percent::decode_with(&input, BadEscape::Refuse) {
            Ok(text) => prop_assert!(kept == text && replaced == text),
            Err(_) => prop_assert!(kept.contains('%') && replaced.contains(char::REPLACEMENT_CHARACTER) && !replaced.contains('%')),
        }
    }

    #[test]
    fn what_a_dialect_writes_it_reads_back(parameters in prop::collection::btree_map(TRICKY, values(), 0..3)) {
        for dialect in [Dialect::Repeated, Dialect::Comma, Dialect::Pipe, Dialect::Brackets, Dialect::Indexed, Dialect::Nested] {
            prop_assert_ne!(dialect.serialize(&parameters), Err(BuildError::Limit));
            let Ok(query) = dialect.serialize(&parameters) else { continue };
            let always_lists = matches!(dialect, Dialect::Repeated | Dialect::Comma | Dialect::Pipe);
            let as_read = |value: &Value| if always_lists && matches!(value, Value::Text(_)) { Value::List(vec![value.clone()]) } else { value.clone() };
            let expected: BTreeMap<_, _> = parameters.iter().map(|(key, value)| (key.clone(), as_read(value))).collect();
            prop_assert_eq!(dialect.parse(&query), Ok(expected), "{:?} {}", dialect, query);
        }
    }

    #[test]
    fn what_is_put_into_the_builder_parses_out(
        [user, password, fragment] in [TRICKY; 3],
        host in prop_oneof![4 => r"[ab]\.example", 1 => TRICKY],
        segments in prop::collection::vec(TRICKY, 1..3),
        pairs in prop::collection::vec((TRICKY, TRICKY), 0..3),
    ) {
        let builder = Builder::new("https").user(&user).password(&password).host(&host).port(81).fragment(&fragment);
        let builder = pairs.iter().fold(segments.iter().fold(builder, Builder::segment), |builder, (key, value)| builder.pair(key, value));
        match builder.build() {
            Ok(text) => {
                let uri = strict::parse(&text).unwrap();
                let decoded = [uri.user(), uri.password(), uri.host(), uri.port(), uri.fragment()].map(|part| strict::decode(part.unwrap()).unwrap());
                prop_assert_eq!(decoded, [&*user, &*password, &*host, "81", &*fragment]);
                let target = format!("{}?{}", uri.path(), uri.query().unwrap_or_default());
                let target = Target::parse(&target).unwrap();
                prop_assert_eq!(target.segments(), &segments[..]);
                prop_assert!(target.query().pairs().eq(pairs.iter().map(|(key, value)| (&**key, &**value))));
            }
            Err(BuildError::Host) => prop_assert!(!host.ends_with(".example")),
            Err(BuildError::Segment) => prop_assert!(segments.iter().any(|segment| segment.contains('\0') || segment == "." || segment == "..")),
            Err(error) => prop_assert!(error == BuildError::Key && pairs.iter().any(|(key, _)| key.is_empty())),
        }
    }

    #[test]
    fn normalizing_twice_changes_nothing_and_no_host_appears(input in r"(X:|http:|)(//(U@)?(A|%41|%c3|\[::A\]|)(:080|:)?)?(/|\.|%2e|%2F|a|:){0,7}(\?%7e)?") {
        let Ok(uri) = strict::parse(&input) else { return Ok(()) };
        let normal = uri.normalize();
        let again = strict::parse(&normal).unwrap();
        prop_assert_eq!(again.normalize(), &*normal);
        let host = |uri: &strict::Uri<'_>| uri.host().map(|host| percent::decode_bytes(host).unwrap().to_ascii_lowercase());
        prop_assert_eq!(host(&again), host(&uri));
    }

    #[test]
    fn nothing_panics_and_every_offset_is_in_the_input(input in prop_oneof![any::<Vec<u8>>(), r"[/?a%0f&=\[\];.,|#]{0,16}".prop_map(String::into_bytes)]) {
        let dialects = [Dialect::Comma, Dialect::Indexed, Dialect::Nested].map(|dialect| dialect.parse(&input).err());
        let others = [Target::parse(&input).err(), Query::parse(&input).err(), Segment::parse(&input).err(), Host::parse_with_zone(&input).err()];
        prop_assert!(dialects.iter().chain(&others).flatten().all(|error| error.offset() <= input.len()));
        let line = strict::for_log(&input, 10);
        prop_assert!(line.len() <= 10 && line.bytes().all(|byte| byte == b' ' || byte.is_ascii_graphic()));
    }
}
