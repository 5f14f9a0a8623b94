//! Deviations in where an authority ends, and in how it is divided.

use memchr::{memchr, memrchr};

use crate::model::Op;
use crate::oracle::causes::Example::{Parse, Repeated};
use crate::oracle::causes::deviations::Switches;
use crate::oracle::causes::{Cause, Clause::Rfc, Stance};
use crate::strict::{parts::Parts, split};

pub(crate) static ALL: &[&Cause] = &[
    &BACKSLASH_ENDS_AUTHORITY,
    &PUNCTUATION_ENDS_HOST,
    &BAD_PORT_AS_PATH,
    &TEXT_AROUND_BRACKETS_DROPPED,
    &TEXT_AFTER_BRACKETS_DROPPED,
    &PORT_WITHOUT_COLON,
    &LAST_COLON_STARTS_PORT,
    &FIRST_COLON_STARTS_PORT,
    &LITERAL_ENDS_AT_LAST_BRACKET,
    &EARLY_USERINFO_DROPPED,
    &LONG_HOST_DROPPED,
];

static BACKSLASH_ENDS_AUTHORITY: Cause = Cause {
    name: "backslash-ends-authority",
    text: "A `\\` ends the authority, as in a browser, and stays in the path. The input should be refused.",
    clauses: &[Rfc(3986, "3.2")],
    examples: &[Parse("http://a.example\\@b.example/")],
    stance: Stance::Intended(&[
        ("python-urllib3", "the backslash case of its test `test_url_vulnerabilities`"),
        ("python-rfc3986", "its release notes for 1.4.0"),
    ]),
};

static PUNCTUATION_ENDS_HOST: Cause = Cause {
    name: "punctuation-ends-host",
    text: "A host ends at an escape, a space or one of `\"';<>\\^{|}` and the backtick, and the rest becomes the \
           path. A name may hold escapes, `'` and `;`.",
    clauses: &[Rfc(3986, "3.2.2")],
    examples: &[Parse("http://a.example;b.example/")],
    stance: Stance::Intended(&[(
        "node-legacy",
        "the cases with `;` in a host in Node's `test-url-parse-format.js`",
    )]),
};

static BAD_PORT_AS_PATH: Cause = Cause {
    name: "bad-port-as-path",
    text: "A port that is no number becomes the start of the path. The input should be refused.",
    clauses: &[Rfc(3986, "3.2.3")],
    examples: &[Parse("http://a.example:b.example/")],
    stance: Stance::Intended(&[(
        "node-legacy",
        "Node's deprecation DEP0170, and the comments on `getHostname`",
    )]),
};

static TEXT_AROUND_BRACKETS_DROPPED: Cause = Cause {
    name: "text-around-brackets-dropped",
    text: "What stands between brackets is the host, whatever comes before and after them. Brackets may only \
           enclose the whole host.",
    clauses: &[Rfc(3986, "3.2.2")],
    examples: &[Parse("http://a.example[v1.b.example]c:81/")],
    stance: Stance::Bug,
};

static TEXT_AFTER_BRACKETS_DROPPED: Cause = Cause {
    name: "text-after-brackets-dropped",
    text: "Unless a colon follows the closing bracket, the rest of the authority is dropped. The input should be \
           refused.",
    clauses: &[Rfc(3986, "3.2.2")],
    examples: &[Parse("http://[::1]b.example:81/")],
    stance: Stance::Bug,
};

static PORT_WITHOUT_COLON: Cause = Cause {
    name: "port-without-colon",
    text: "Digits straight after an IP literal are the port. They need a colon before them.",
    clauses: &[Rfc(3986, "3.2.3")],
    examples: &[Parse("http://[::1]81/")],
    stance: Stance::Bug,
};

static LAST_COLON_STARTS_PORT: Cause = Cause {
    name: "last-colon-starts-port",
    text: "The port follows the last colon, and the host keeps the others. A name cannot hold a colon.",
    clauses: &[Rfc(3986, "3.2.3")],
    examples: &[Parse("http://a.example:b:81/")],
    stance: Stance::Intended(&[
        ("php", "the case `::` as a host in its test `parse_url_basic_001.phpt`"),
        ("go", "the cases of malformed IPv6 hosts in the tests of `net/url`"),
    ]),
};

static FIRST_COLON_STARTS_PORT: Cause = Cause {
    name: "first-colon-starts-port",
    text: "A `[` inside a name is accepted, and the next colon starts the port all the same. The input should be \
           refused.",
    clauses: &[Rfc(3986, "3.2.2")],
    examples: &[Parse("http://a[:81/")],
    stance: Stance::Bug,
};

static LITERAL_ENDS_AT_LAST_BRACKET: Cause = Cause {
    name: "literal-ends-at-last-bracket",
    text: "A host that starts with `[` runs to the last `]`. The input should be refused.",
    clauses: &[Rfc(3986, "3.2.2")],
    examples: &[Parse("http://[::1]:]/")],
    stance: Stance::Bug,
};

static EARLY_USERINFO_DROPPED: Cause = Cause {
    name: "early-userinfo-dropped",
    text: "Of several `@`, only what stands between the last two is the userinfo. The input should be refused.",
    clauses: &[Rfc(3986, "3.2.1")],
    examples: &[Parse("http://u@v@a.example/")],
    stance: Stance::Bug,
};

static LONG_HOST_DROPPED: Cause = Cause {
    name: "long-host-dropped",
    text: "A host of more than 255 characters is accepted and given as empty, which a client takes for the local \
           machine.",
    clauses: &[Rfc(3986, "3.2.2")],
    examples: &[Repeated(Op::Parse, "http://", "a", 256)],
    stance: Stance::Intended(&[(
        "node-legacy",
        "the case of an overlong host in Node's `test-url-format.js`",
    )]),
};

/// Splits a text that starts with its authority. `moved` holds a path that is no piece of the text.
pub(super) fn split<'a>(text: &'a [u8], moved: &'a mut Vec<u8>, switches: &mut Switches<'_>) -> Parts<'a> {
    let mut end = split::authority_length(text);
    if let Some(backslash) = memchr(b'\\', &text[..end])
        && switches.fire(&BACKSLASH_ENDS_AUTHORITY)
    {
        end = backslash;
    }
    let start = memrchr(b'@', &text[..end]).map_or(0, |at| at + 1);
    if let Some(at) = text[start..end].iter().position(|byte| b" \"%';<>\\^`{|}".contains(byte))
        && switches.fire(&PUNCTUATION_ENDS_HOST)
    {
        end = start + at;
    }
    let Parts { userinfo, host, port, .. } = split::from_authority(&text[..end]);
    let mut parts = Parts { userinfo, host, port, ..split::from_path(&text[end..]) };
    if let Some(userinfo) = userinfo
        && let Some(at) = memrchr(b'@', userinfo)
        && switches.fire(&EARLY_USERINFO_DROPPED)
    {
        parts.userinfo = Some(&userinfo[at + 1..]);
    }
    let both = &text[start..end];
    let (name, number) =
        split::cut(both, memrchr(b':', both).filter(|&at| both[at + 1..].iter().all(u8::is_ascii_digit)));
    let (mut host, port) = if !is_literal(name)
        && let Some(colon) = memchr(b':', name)
        && switches.fire(&BAD_PORT_AS_PATH)
    {
        *moved = [b"/", &name[colon..], parts.path].concat();
        parts.path = moved;
        (&name[..colon], number)
    } else if is_literal(name) && host != Some(name) && switches.fire(&LITERAL_ENDS_AT_LAST_BRACKET) {
        (name, number)
    } else {
        host_and_port(both, parts, switches)
    };
    if host.len() > 255 && switches.fire(&LONG_HOST_DROPPED) {
        host = b"";
    }
    Parts { host: Some(host), port, ..parts }
}

fn is_literal(host: &[u8]) -> bool {
    matches!(host, [b'[', .., b']'])
}

fn host_and_port<'a>(
    both: &'a [u8],
    plain: Parts<'a>,
    switches: &mut Switches<'_>,
) -> (&'a [u8], Option<&'a [u8]>) {
    let plain = (plain.host.unwrap_or_default(), plain.port);
    let mut adopts = |other: (&[u8], Option<&[u8]>), cause| other != plain && switches.fire(cause);
    if let Some(open) = memchr(b'[', both) {
        let (literal, after) =
            both[open..].split_at(memchr(b']', &both[open..]).map_or(both.len() - open, |close| close + 1));
        let around = (literal, split::cut(after, memchr(b':', after)).1);
        let is_junk = open == 0 && !after.starts_with(b":");
        if adopts(around, &TEXT_AROUND_BRACKETS_DROPPED) {
            return around;
        } else if is_junk && adopts((literal, None), &TEXT_AFTER_BRACKETS_DROPPED) {
            return (literal, None);
        } else if is_junk && !after.is_empty() && adopts((literal, Some(after)), &PORT_WITHOUT_COLON) {
            return (literal, Some(after));
        }
    }
    let at_first = split::cut(both, memchr(b':', both));
    if !both.starts_with(b"[") && adopts(at_first, &FIRST_COLON_STARTS_PORT) {
        return at_first;
    }
    let at_last = if is_literal(both) { (both, None) } else { split::cut(both, memrchr(b':', both)) };
    if adopts(at_last, &LAST_COLON_STARTS_PORT) { at_last } else { plain }
}
