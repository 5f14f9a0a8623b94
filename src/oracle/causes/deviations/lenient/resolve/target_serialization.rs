//! Deviations of APIs that give the target as text, which the caller then has to parse.

use crate::model::Request;
use crate::oracle::causes::deviations::Switches;
use crate::oracle::causes::deviations::lenient::parse::scheme_and_slashes::{
    HOST_WITHOUT_SLASHES, loose_scheme,
};
use crate::oracle::causes::shared::idna_mapping;
use crate::oracle::causes::shared::url_predicates::{is_blank, is_rootless, is_same, is_slashed};
use crate::oracle::causes::{Cause, Clause::Rfc, Example::Resolve, Stance, in_plain_idna};
use crate::strict::{charset::Charset, parts::Parts, split};
use crate::whatwg::{ipv6, percent};

pub(super) static TARGET_READ_AGAIN: Cause = Cause {
    name: "target-read-again",
    text: "The target is written as text and split again, so a path that starts with `//` becomes a host, and one with a colon a scheme.",
    clauses: &[Rfc(3986, "3.3"), Rfc(3986, "5.3")],
    examples: &[Resolve("/.//b.example/", "file:/")],
    stance: Stance::Bug,
};

pub(super) static TARGET_LOSES_BRACKETS: Cause = Cause {
    name: "target-loses-brackets",
    text: "Brackets around what is no IPv6 address are accepted, and left out of the target, so a colon in them \
           starts a port.",
    clauses: &[Rfc(3986, "3.2.2")],
    examples: &[Resolve("p", "http://[b.example:81]/")],
    stance: Stance::Bug,
};

pub(super) static TARGET_WRITTEN_LOOSELY: Cause = Cause {
    name: "target-written-loosely",
    text: "The target is written as text that does not keep its fields apart, and has no userinfo unless it has a \
           host. The caller must parse that again.",
    clauses: &[Rfc(3986, "5.3")],
    examples: &[Resolve("p", "http://u@/")],
    stance: Stance::Bug,
};

pub(super) static FILE_TARGET_GETS_SLASHES: Cause = Cause {
    name: "file-target-gets-slashes",
    text: "A file target without an authority is written with `//` all the same, so a path that does not start \
           with `/` becomes the host.",
    clauses: &[Rfc(3986, "5.3")],
    examples: &[Resolve("file:b.example", "x:\u{E9}")],
    stance: Stance::Intended(&[(
        "node-legacy",
        "the documentation of `url.format`, on slashes after `file:`",
    )]),
};

/// The target as text, if the parser writes it so and may then read something else.
pub(super) fn text_to_read_again(
    target: &Parts<'_>,
    request: &Request<'_>,
    switches: &mut Switches<'_>,
) -> Option<Vec<u8>> {
    let is_bare = is_blank(target.host) && target.userinfo.or(target.port).is_none();
    let starts_oddly = split::scheme(target.path).0.is_some() || matches!(target.path, [0..=b' ', ..]);
    let misleads = is_bare && (target.path.starts_with(b"//") || target.scheme.is_none() && starts_oddly);
    if misleads && switches.fire(&TARGET_READ_AGAIN) {
        let rest = Parts { query: target.query, fragment: target.fragment, ..Parts::default() }.recompose();
        return Some(
            [&Parts { scheme: target.scheme, ..Parts::default() }.recompose(), target.path, &rest].concat(),
        );
    }
    if let Some(host @ [b'[', inner @ .., b']']) = target.host
        && ipv6::parse(inner.split(|&byte| byte == b'%').next().unwrap_or(host)).is_err()
        && switches.fire(&TARGET_LOSES_BRACKETS)
    {
        return Some(Parts { host: Some(inner), ..*target }.recompose());
    }
    if !switches.is_on(&HOST_WITHOUT_SLASHES) || !switches.fire(&TARGET_WRITTEN_LOOSELY) {
        return None;
    }
    let scheme = target.scheme.map(<[u8]>::to_ascii_lowercase);
    let needs_slashes = scheme.as_deref().is_none_or(is_slashed);
    let has_slashes = brings_slashes(request)
        || needs_slashes && (has_slashes(request.base) || !is_blank(target.host) || !is_blank(target.port));
    if !has_slashes && scheme.as_deref() == Some(b"file") && switches.fire(&FILE_TARGET_GETS_SLASHES) {
        return Some(written(&Parts { path: &[b"//", target.path].concat(), ..*target }, false));
    }
    Some(written(target, has_slashes))
}

/// The slashes of a reference are forgotten if it adds only a query to a base of its own scheme.
pub(super) fn brings_slashes(request: &Request<'_>) -> bool {
    let input: Vec<u8> = request.input.iter().map(|&byte| if byte == b'\\' { b'/' } else { byte }).collect();
    let (own, (scheme, _)) = (split::reference(&input), split::scheme(request.base));
    let is_query = is_blank(own.host) && is_blank(own.port) && own.path.is_empty() && own.query.is_some();
    has_slashes(request.input) && !(is_same(own.scheme, scheme) && is_query)
}

pub(super) fn has_slashes(text: &[u8]) -> bool {
    let text = &text[text.iter().take_while(|&&byte| byte <= b' ').count()..];
    matches!(loose_scheme(text).map_or(text, |(_, rest)| rest), [b'/' | b'\\', b'/' | b'\\', ..])
}

/// A host is put into its final form as its text is parsed.
pub(super) fn in_final_form(host: &[u8]) -> Vec<u8> {
    let text = idna_mapping::unicode(host).filter(|text| !text.starts_with('['));
    let mut host = text.and_then(in_plain_idna).map_or_else(|| host.to_ascii_lowercase(), String::into_bytes);
    host.truncate(memchr::memchr(0, &host).unwrap_or(host.len()));
    host
}

/// Blanks are escaped as the texts are parsed, so they are not trimmed or dropped a second time.
pub(super) fn written(parts: &Parts<'_>, with_slashes: bool) -> Vec<u8> {
    static BLANKS: Charset = Charset::of(b" \t\n\r");
    let has_host = !is_blank(parts.host) || !is_blank(parts.port);
    // That form matters here only if it has gained a byte that ends a host, or an end that is trimmed.
    let has_one_of = |host: &[u8], bytes: &[u8]| host.iter().any(|byte| bytes.contains(byte));
    let is_whole = |host: &&[u8]| !has_one_of(host, b" \t\n\r\"%';<>^`{|}");
    let is_cut = |host: &Vec<u8>| has_one_of(host, b"\"';`{}") || matches!(host[..], [.., 0..=b' ']);
    let mapped = parts.host.filter(is_whole).map(in_final_form).filter(is_cut);
    let authority = Parts {
        userinfo: parts.userinfo.filter(|userinfo| !userinfo.is_empty()),
        host: mapped.as_deref().or(parts.host).or(Some(b"")),
        port: parts.port.filter(|port| !port.is_empty()),
        ..Parts::default()
    }
    .recompose();
    let needs_slash = with_slashes && is_rootless(parts.path);
    let text = [
        &Parts { scheme: parts.scheme, ..Parts::default() }.recompose(),
        &authority[if with_slashes { 0 } else { 2 }..if has_host { authority.len() } else { 2 }],
        &b"/"[..usize::from(needs_slash)],
        parts.path,
        &Parts { query: parts.query, fragment: parts.fragment, ..Parts::default() }.recompose(),
    ];
    let escaped = |&byte: &u8| {
        if BLANKS.contains(byte) { percent::encode([byte], &BLANKS).into_bytes() } else { vec![byte] }
    };
    text.concat().iter().flat_map(escaped).collect()
}
