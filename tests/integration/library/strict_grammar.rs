//! Holds `strict` to a second, literal rendering of the ABNF: RFC 3986's appendix A as a regex.

use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use regex::bytes::{Captures, Regex};
use urldiff::strict::{self, Form, Uri};

struct Grammar {
    uri: Regex,
    relative_ref: Regex,
    origin_form: Regex,
    authority_form: Regex,
    absolute_form: Regex,
}

static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| {
    let unreserved = r"[A-Za-z0-9\-._~]";
    let sub_delims = "[!$&'()*+,;=]";
    let pct_encoded = "%[0-9A-Fa-f]{2}";
    let pchar = format!("(?:{unreserved}|{pct_encoded}|{sub_delims}|:|@)");
    let query = format!(r"(?<query>(?:{pchar}|/|\?)*)");
    let fragment = format!(r"(?<fragment>(?:{pchar}|/|\?)*)");
    let segment = format!("{pchar}*");
    let segment_nz = format!("{pchar}+");
    let segment_nz_nc = format!("(?:{unreserved}|{pct_encoded}|{sub_delims}|@)+");
    let path_abempty = format!("(?:/{segment})*");
    let path_absolute = format!("/(?:{segment_nz}(?:/{segment})*)?");
    let path_noscheme = format!("{segment_nz_nc}(?:/{segment})*");
    let path_rootless = format!("{segment_nz}(?:/{segment})*");
    let dec_octet = "(?:[0-9]|[1-9][0-9]|1[0-9]{2}|2[0-4][0-9]|25[0-5])";
    let ipv4address = format!(r"{dec_octet}\.{dec_octet}\.{dec_octet}\.{dec_octet}");
    let h16 = "[0-9A-Fa-f]{1,4}";
    let ls32 = format!("(?:{h16}:{h16}|{ipv4address})");
    let ipv6address = [
        format!("(?:{h16}:){{6}}{ls32}"),
        format!("::(?:{h16}:){{5}}{ls32}"),
        format!("(?:{h16})?::(?:{h16}:){{4}}{ls32}"),
        format!("(?:(?:{h16}:){{0,1}}{h16})?::(?:{h16}:){{3}}{ls32}"),
        format!("(?:(?:{h16}:){{0,2}}{h16})?::(?:{h16}:){{2}}{ls32}"),
        format!("(?:(?:{h16}:){{0,3}}{h16})?::{h16}:{ls32}"),
        format!("(?:(?:{h16}:){{0,4}}{h16})?::{ls32}"),
        format!("(?:(?:{h16}:){{0,5}}{h16})?::{h16}"),
        format!("(?:(?:{h16}:){{0,6}}{h16})?::"),
    ]
    .join("|");
    let ipvfuture = format!(r"[vV][0-9A-Fa-f]+\.(?:{unreserved}|{sub_delims}|:)+");
    let ip_literal = format!(r"\[(?:{ipv6address}|{ipvfuture})\]");
    let reg_name = format!("(?:{unreserved}|{pct_encoded}|{sub_delims})*");
    let host = format!("(?<host>{ip_literal}|{ipv4address}|{reg_name})");
    let port = "(?<port>[0-9]*)";
    let userinfo = format!("(?<userinfo>(?:{unreserved}|{pct_encoded}|{sub_delims}|:)*)");
    let authority = format!("(?:{userinfo}@)?{host}(?::{port})?");
    let scheme = r"(?<scheme>[A-Za-z][A-Za-z0-9+\-.]*)";
    let hier_part =
        format!("(?://{authority}(?<abempty>{path_abempty})|(?<path>{path_absolute}|{path_rootless}|))");
    let relative_part =
        format!("(?://{authority}(?<abempty>{path_abempty})|(?<path>{path_absolute}|{path_noscheme}|))");
    let whole = |rule: String| Regex::new(&format!(r"(?-u)\A{rule}\z")).unwrap();
    Grammar {
        uri: whole(format!(r"{scheme}:{hier_part}(?:\?{query})?(?:#{fragment})?")),
        relative_ref: whole(format!(r"{relative_part}(?:\?{query})?(?:#{fragment})?")),
        origin_form: whole(format!(r"(?<path>(?:/{segment})+)(?:\?{query})?")),
        authority_form: whole(format!("{host}:{port}")),
        absolute_form: whole(format!(r"{scheme}:{hier_part}(?:\?{query})?")),
    }
});

type Components = [Option<String>; 7];

fn captured(captures: &Captures<'_>) -> Components {
    let get = |name| captures.name(name).map(|found| String::from_utf8(found.as_bytes().to_vec()).unwrap());
    let path = get("path").or(get("abempty")).or(Some(String::new()));
    [get("scheme"), get("userinfo"), get("host"), get("port"), path, get("query"), get("fragment")]
}

fn parsed(uri: Uri<'_>) -> Components {
    [uri.scheme(), uri.userinfo(), uri.host(), uri.port(), Some(uri.path()), uri.query(), uri.fragment()]
        .map(|part| part.map(str::to_owned))
}

fn check(input: &[u8]) {
    let shown = input.escape_ascii();
    let matched = |rule: &Regex| rule.captures(input).as_ref().map(captured);
    let uri = matched(&GRAMMAR.uri);
    assert_eq!(strict::parse_uri(input).ok().map(parsed), uri, "{shown}");
    assert_eq!(strict::parse(input).ok().map(parsed), uri.or(matched(&GRAMMAR.relative_ref)), "{shown}");
    let asterisk = (input == b"*").then(|| [None, None, None, None, Some("*".to_owned()), None, None]);
    let forms = [
        (Form::Asterisk, asterisk),
        (Form::Origin, matched(&GRAMMAR.origin_form)),
        (Form::Authority, matched(&GRAMMAR.authority_form)),
        (Form::Absolute, matched(&GRAMMAR.absolute_form)),
    ];
    let target = forms.into_iter().find_map(|(form, components)| Some((form, components?)));
    assert_eq!(
        strict::parse_request_target(input).ok().map(|(form, uri)| (form, parsed(uri))),
        target,
        "{shown}"
    );
    assert!(strict::parse(input).err().is_none_or(|error| error.offset() <= input.len()), "{shown}");
}

#[test]
fn every_short_string_of_delimiters() {
    const ALPHABET: &[u8] = b"a1:/?#@[]%";
    for length in 0..=5 {
        for number in 0..ALPHABET.len().pow(length) {
            let digit = |place| ALPHABET[number / ALPHABET.len().pow(place) % ALPHABET.len()];
            check(&(0..length).map(digit).collect::<Vec<u8>>());
        }
    }
}

#[test]
fn every_byte_at_every_position() {
    for shape in ["ab://u:p@h.i:80/p%41/q?r#s", "//[v1.a]:1", "//[1::1.2.3.4]", "a/b", "h:1"] {
        for (at, byte) in (0..shape.len()).flat_map(|at| (0..=255).map(move |byte| (at, byte))) {
            let mut input = shape.as_bytes().to_vec();
            input[at] = byte;
            check(&input);
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 10_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn near_urls(input in r"(h|x\+y|1|):?(//|/|)((u|%41|%4|:|@){0,3}@)?(a\.b|\[::1\]|\[|1\.2\.3\.4|%2e|){1,2}(:(8|a|){0,2})?(/(a|\.|:|%2F|%| |){0,2}){0,3}(\?[a/?=\[]{0,3})?(#[a/?#]{0,2})?") {
        check(input.as_bytes());
    }

    #[test]
    fn near_ipv6_addresses(input in r"//\[(::?)?((0|1|aF|ffff|12345):(:{0,1}|||||||)){0,8}(1|((0|25|255|255|256|01)\.){2,4}(1|249)|)\]") {
        check(input.as_bytes());
    }

    #[test]
    fn any_bytes(input: Vec<u8>) {
        check(&input);
    }
}
