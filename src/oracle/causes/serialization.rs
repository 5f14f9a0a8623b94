//! The ways in which a parser's output fails to say what the parser read.

use super::{Cause, Clause::Rfc, Example::Of, Stance, field_rewrites};
use crate::model::{Component, Op, Reading};
use crate::operations::plain_split;
use crate::strict::parts::Parts;

pub(super) static ALL: &[&Cause] = &[
    &DOUBLE_SLASH_UNGUARDED,
    &COLON_GUARD_WRITTEN,
    &FIELDS_RUN_TOGETHER,
    &SLASHES_ADDED,
    &SLASHES_OMITTED,
    &FIELD_NOT_WRITTEN,
    &OWN_OUTPUT_INVALID,
];

static DOUBLE_SLASH_UNGUARDED: Cause = Cause {
    name: "double-slash-unguarded",
    text: "A path that has come to start with `//` is written straight after the scheme, so its first segment becomes \
           the host. Without an authority a path cannot start so.",
    clauses: &[Rfc(3986, "3.3"), Rfc(3986, "5.3")],
    examples: &[Of(Op::Normalize, "x:/.//b.example/p")],
    stance: Stance::Bug,
};

static COLON_GUARD_WRITTEN: Cause = Cause {
    name: "colon-guard-written",
    text: "A relative path that has come to have a colon in its first segment is written after `./`, so that it \
           cannot pass for a scheme.",
    clauses: &[Rfc(3986, "4.2")],
    examples: &[Of(Op::Roundtrip, "a%3A|")],
    stance: Stance::Permitted,
};

pub(crate) static FIELDS_RUN_TOGETHER: Cause = Cause {
    name: "fields-run-together",
    text: "The fields are written one after another although one of them then passes for another, as a path does \
           that starts like a scheme or lacks its slash.",
    clauses: &[Rfc(3986, "5.3"), Rfc(3986, "3.3")],
    examples: &[Of(Op::Roundtrip, "http://b.example\\@a.example/")],
    stance: Stance::Bug,
};

static SLASHES_ADDED: Cause = Cause {
    name: "slashes-added",
    text: "`//` is written after the scheme although there is no authority, so the path becomes the host.",
    clauses: &[Rfc(3986, "5.3")],
    examples: &[Of(Op::Roundtrip, "file:p")],
    stance: Stance::Intended(&[(
        "node-legacy",
        "the documentation of `url.format`, on slashes after `file:`",
    )]),
};

static SLASHES_OMITTED: Cause = Cause {
    name: "slashes-omitted",
    text: "An authority is written without its `//`, or not at all, so it is read as something else.",
    clauses: &[Rfc(3986, "5.3")],
    examples: &[Of(Op::Roundtrip, "//u@")],
    stance: Stance::Intended(&[(
        "python-urllib3",
        "the case `google.com/mail` of its test `test_unparse_url`",
    )]),
};

static FIELD_NOT_WRITTEN: Cause = Cause {
    name: "field-not-written",
    text: "A userinfo, a query or a fragment that was read is left out of the output.",
    clauses: &[Rfc(3986, "5.3")],
    examples: &[Of(Op::Roundtrip, "file:/p?q")],
    stance: Stance::Bug,
};

pub(crate) static OWN_OUTPUT_INVALID: Cause = Cause {
    name: "own-output-invalid",
    text: "The output is true to the fields, but breaks the grammar, and the parser itself refuses it.",
    clauses: &[Rfc(3986, "5.3")],
    examples: &[Of(Op::Roundtrip, "%3a"), Of(Op::Roundtrip, "a:/%7f")],
    stance: Stance::Bug,
};

/// How a lenient parser put these fields together, if they no longer stand apart in its output.
pub(crate) fn cause_of_joining(
    reading: &Reading,
    output: &[u8],
    component: Component,
) -> Option<&'static Cause> {
    let parts = reading.parts();
    let fewer = [
        (Component::Userinfo, Parts { userinfo: None, ..parts }),
        (Component::Query, Parts { query: None, ..parts }),
        (Component::Fragment, Parts { fragment: None, ..parts }),
    ];
    // A field that is left out does not explain what happens to another.
    let without = |&(left_out, fewer): &(Component, Parts<'_>)| {
        let cause = joining(&fewer, output)?;
        let is_the_loss = left_out == component
            || cause == &FIELDS_RUN_TOGETHER && plain_split::reference(output).parts().path == parts.path;
        Some(if is_the_loss { &FIELD_NOT_WRITTEN } else { cause })
    };
    joining(&parts, output).or_else(|| fewer.iter().find_map(without))
}

fn joining(parts: &Parts<'_>, output: &[u8]) -> Option<&'static Cause> {
    let has_authority = parts.userinfo.or(parts.host).or(parts.port).is_some();
    let is_written = |slashes: &[u8], parts: &Parts<'_>| {
        let piece = |before: &[u8], field: Option<&[u8]>, after: &[u8]| {
            field.map(|field| [before, field, after].concat())
        };
        // What is empty or implied may be left out, and a rootless path may be given a slash.
        let ways =
            |piece: Option<Vec<u8>>, is_optional| [piece.clone(), if is_optional { None } else { piece }];
        let bare_host = parts.host.and_then(|host| host.strip_prefix(b"[")?.strip_suffix(b"]"));
        let pieces = [
            ways(piece(b"", parts.scheme, b":"), false),
            ways(Some(slashes.into()), false),
            ways(piece(b"", parts.userinfo, b"@"), parts.userinfo == Some(b"")),
            [parts.host, bare_host.or(parts.host)].map(|host| piece(b"", host, b"")),
            ways(piece(b":", parts.port.or(parts.host.and(Some(b""))), b""), true),
            ways((!parts.path.starts_with(b"/")).then(|| b"/".into()), true),
            ways(Some(parts.path.into()), parts.path == b"/"),
            ways(piece(b"?", parts.query, b""), parts.query == Some(b"")),
            ways(piece(b"#", parts.fragment, b""), parts.fragment == Some(b"")),
        ];
        let mut texts = vec![Vec::new()];
        for mut ways in pieces.map(Vec::from) {
            ways.dedup();
            texts = texts
                .iter()
                .flat_map(|text| ways.iter().map(|way| [text, way.as_deref().unwrap_or_default()].concat()))
                .collect();
        }
        texts.iter().any(|text| field_rewrites::is_escaped_form(text, output))
    };
    let no_authority = Parts { userinfo: None, host: None, port: None, ..*parts };
    if is_written(if has_authority { b"//" } else { b"" }, parts) {
        Some(&FIELDS_RUN_TOGETHER)
    } else if has_authority {
        (is_written(b"", parts) || is_written(b"", &no_authority)).then_some(&SLASHES_OMITTED)
    } else {
        is_written(b"//", parts).then_some(&SLASHES_ADDED)
    }
}

/// The cause that makes exactly this text of these fields, if one does.
pub(crate) fn cause_of_output(reading: &Reading, output: &[u8]) -> Option<&'static Cause> {
    let parts = reading.parts();
    if plain_split::has_colon_in_first_segment(&parts) {
        return (output.strip_prefix(b"./")? == parts.recompose()).then_some(&COLON_GUARD_WRITTEN);
    }
    let Parts { host: None, path: [b'/', b'/', rest @ ..], .. } = parts else { return None };
    (Parts { host: Some(b""), path: rest, ..parts }.recompose() == output).then_some(&DOUBLE_SLASH_UNGUARDED)
}
