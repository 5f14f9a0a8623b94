//! Deviations that change the text before it is split.

use std::borrow::Cow;
use std::ops::Range;

use crate::oracle::causes::deviations::Switches;
use crate::oracle::causes::{Cause, Clause::Rfc, Example::Parse, Stance};
use crate::strict::split;

pub(crate) static ALL: &[&Cause] = &[
    &START_TRIMMED,
    &END_TRIMMED,
    &UNICODE_SPACE_TRIMMED,
    &URL_PREFIX_DROPPED,
    &TABS_DROPPED,
    &BACKSLASH_AS_SLASH,
    &AUTHORITY_TABS_DROPPED,
    &QUERY_TABS_DROPPED,
    &NEWLINE_ENDS_FIELD,
];

static START_TRIMMED: Cause = Cause {
    name: "start-trimmed",
    text: "Spaces and control characters at the start are dropped, so what follows them can be a scheme or a \
           host. The input should be refused.",
    clauses: &[Rfc(3986, "4.1")],
    examples: &[Parse(" http://b.example/")],
    stance: Stance::Intended(&[
        ("python-urllib", "what its manual says `urlsplit` strips from a URL"),
        ("python-yarl", "its test `test_control_chars_are_removed`"),
        ("node-legacy", "the comment on trimming in `Url.prototype.parse`"),
        ("java-url", "the comments on whitespace in the constructor of `URL`"),
    ]),
};

static END_TRIMMED: Cause = Cause {
    name: "end-trimmed",
    text: "Spaces and control characters at the end are dropped. The input should be refused.",
    clauses: &[Rfc(3986, "4.1")],
    examples: &[Parse("http://a.example/p ")],
    stance: Stance::Intended(&[
        ("node-legacy", "the comment on trimming in `Url.prototype.parse`"),
        ("java-url", "the comments on whitespace in the constructor of `URL`"),
    ]),
};

static UNICODE_SPACE_TRIMMED: Cause = Cause {
    name: "unicode-space-trimmed",
    text: "A no-break space or a byte order mark at either end is dropped. The input should be refused.",
    clauses: &[Rfc(3986, "4.1")],
    examples: &[Parse("\u{A0}http://a.example/p\u{FEFF}")],
    stance: Stance::Intended(&[("node-legacy", "the comment on trimming in `Url.prototype.parse`")]),
};

static URL_PREFIX_DROPPED: Cause = Cause {
    name: "url-prefix-dropped",
    text: "A leading `url:` is dropped, and another scheme read after it. It is the scheme.",
    clauses: &[Rfc(3986, "3.1")],
    examples: &[Parse("url:http://a.example/")],
    stance: Stance::Bug,
};

static TABS_DROPPED: Cause = Cause {
    name: "tabs-dropped",
    text: "Tabs and newlines are dropped wherever they stand. The input should be refused.",
    clauses: &[Rfc(3986, "2")],
    examples: &[Parse("ht\ttp://a.example/p\nq")],
    stance: Stance::Intended(&[
        ("python-urllib", "what its manual says `urlsplit` strips from a URL"),
        ("python-yarl", "its test `test_unsafe_url_bytes_are_removed`"),
    ]),
};

static BACKSLASH_AS_SLASH: Cause = Cause {
    name: "backslash-as-slash",
    text: "Before the query, a `\\` counts as `/`, as it does in a browser. The input should be refused.",
    clauses: &[Rfc(3986, "2")],
    examples: &[Parse("http://a.example/p\\q")],
    stance: Stance::Intended(&[("node-legacy", "the comment on backslashes in `Url.prototype.parse`")]),
};

static AUTHORITY_TABS_DROPPED: Cause = Cause {
    name: "authority-tabs-dropped",
    text: "Tabs and newlines in an authority are dropped. The input should be refused.",
    clauses: &[Rfc(3986, "3.2")],
    examples: &[Parse("http://a\tb.example/")],
    stance: Stance::Intended(&[("node-legacy", "the comment on tabs and newlines in `Url.prototype.parse`")]),
};

static QUERY_TABS_DROPPED: Cause = Cause {
    name: "query-tabs-dropped",
    text: "Tabs and newlines in a query are dropped. The input should be refused.",
    clauses: &[Rfc(3986, "3.4")],
    examples: &[Parse("http://a.example/?k\tl")],
    stance: Stance::Intended(&[("ruby", "the query with a newline in its test `test_set_component`")]),
};

static NEWLINE_ENDS_FIELD: Cause = Cause {
    name: "newline-ends-field",
    text: "A newline cuts the fragment short, and is overlooked at the end of the authority, as `.` and `$` do in \
           a regular expression. The input should be refused.",
    clauses: &[Rfc(3986, "3")],
    examples: &[Parse("http://a.example:81\n/#f\ng")],
    stance: Stance::Bug,
};

pub(super) fn apply<'a>(input: &'a [u8], switches: &mut Switches<'_>) -> Cow<'a, [u8]> {
    let mut text = trimmed(input, switches);
    if text.get(..4).is_some_and(|start| start.eq_ignore_ascii_case(b"url:"))
        && switches.fire(&URL_PREFIX_DROPPED)
    {
        text = &text[4..];
    }
    let mut text = Cow::Borrowed(text);
    if !text.iter().any(|&byte| is_tab(byte) || byte == b'\\') {
        return text;
    }
    drop_tabs(&mut text, 0..input.len(), &TABS_DROPPED, switches);
    let path_end = memchr::memchr2(b'?', b'#', &text).unwrap_or(text.len());
    if text[..path_end].contains(&b'\\') && switches.fire(&BACKSLASH_AS_SLASH) {
        text.to_mut()[..path_end].iter_mut().filter(|byte| **byte == b'\\').for_each(|byte| *byte = b'/');
    }
    let hash = |text: &[u8]| memchr::memchr(b'#', text).unwrap_or(text.len());
    let query = memchr::memchr(b'?', &text).unwrap_or(text.len())..hash(&text);
    drop_tabs(&mut text, query, &QUERY_TABS_DROPPED, switches);
    let cut = memchr::memchr(b'\n', &text[hash(&text)..]).map(|at| hash(&text) + at);
    let authority = authority_range(&text);
    let authority_end =
        authority.start + text[authority.clone()].iter().take_while(|&&byte| byte != b'\\').count();
    let last = authority_end.checked_sub(1).filter(|&last| last >= authority.start && text[last] == b'\n');
    if cut.or(last).is_some() && switches.fire(&NEWLINE_ENDS_FIELD) {
        text.to_mut().truncate(cut.unwrap_or(usize::MAX));
        if let Some(last) = last {
            text.to_mut().remove(last);
        }
    }
    text
}

/// For a text that starts with its authority.
pub(super) fn in_authority<'a>(text: &'a [u8], switches: &mut Switches<'_>) -> Cow<'a, [u8]> {
    let mut cleaned = Cow::Borrowed(text);
    drop_tabs(&mut cleaned, 0..split::authority_length(text), &AUTHORITY_TABS_DROPPED, switches);
    cleaned
}

fn trimmed<'a>(mut text: &'a [u8], switches: &mut Switches<'_>) -> &'a [u8] {
    const WIDE: [&[u8]; 2] = ["\u{A0}".as_bytes(), "\u{FEFF}".as_bytes()];
    loop {
        let without_wide =
            || WIDE.iter().find_map(|space| text.strip_prefix(*space).or(text.strip_suffix(*space)));
        text = match text {
            [0..=b' ', rest @ ..] if switches.fire(&START_TRIMMED) => rest,
            [rest @ .., 0..=b' '] if switches.fire(&END_TRIMMED) => rest,
            _ => match without_wide() {
                Some(rest) if switches.fire(&UNICODE_SPACE_TRIMMED) => rest,
                _ => return text,
            },
        };
    }
}

fn is_tab(byte: u8) -> bool {
    matches!(byte, b'\t' | b'\n' | b'\r')
}

fn drop_tabs(
    text: &mut Cow<'_, [u8]>,
    range: Range<usize>,
    cause: &'static Cause,
    switches: &mut Switches<'_>,
) {
    let is_dropped = |&(at, &byte): &(usize, &u8)| range.contains(&at) && is_tab(byte);
    if text.iter().enumerate().any(|place| is_dropped(&place)) && switches.fire(cause) {
        *text = text.iter().enumerate().filter(|place| !is_dropped(place)).map(|(_, &byte)| byte).collect();
    }
}

fn authority_range(text: &[u8]) -> Range<usize> {
    let rest = split::scheme(text).1.strip_prefix(b"//").unwrap_or_default();
    let start = text.len() - rest.len();
    start..start + split::authority_length(rest)
}
