//! From RFC 3986 to the URL Standard: the steps that change where the input is split into components.

use std::borrow::Cow;

use super::{field_normalization, path};
use crate::model::{Reading, Request};
use crate::operations::plain_split;
use crate::oracle::causes::Clause::{Rfc, Url};
use crate::oracle::causes::Example::{Parse, Resolve};
use crate::oracle::causes::standards_differ::rewriting::{Rewriting, StepResult};
use crate::oracle::causes::{Cause, Stance};
use crate::strict::{parts::Parts, resolve, split};
use crate::whatwg::{self, drive};

pub(crate) static ALL: &[&Cause] = &[
    &BASE_PARSED_FIRST,
    &ENDS_TRIMMED,
    &TAB_REMOVED,
    &NEEDS_BASE,
    &OPAQUE_BASE,
    &BACKSLASH,
    &SAME_SCHEME_RELATIVE,
    &MISSING_SLASHES,
    &EXTRA_SLASHES,
    &FILE_WITHOUT_AUTHORITY,
    &FILE_DRIVE_AS_HOST,
];

static BASE_PARSED_FIRST: Cause = Cause {
    name: "base-parsed-first",
    text: "The URL Standard parses and normalizes the base before it resolves, so each difference of `parse` \
           reaches the result through the base. RFC 3986 takes the base as it is written.",
    clauses: &[Url("basic URL parser", "concept-basic-url-parser"), Rfc(3986, "5.2.1")],
    examples: &[Resolve("p", "http://0x7f.1/")],
    stance: Stance::StandardsDiffer,
};

pub(crate) static ENDS_TRIMMED: Cause = Cause {
    name: "ends-trimmed",
    text: "The URL Standard drops spaces and control characters at both ends. RFC 3986 allows them nowhere.",
    clauses: &[Url("basic URL parser", "concept-basic-url-parser"), Rfc(3986, "2")],
    examples: &[Parse(" http://a.example/")],
    stance: Stance::StandardsDiffer,
};

pub(crate) static TAB_REMOVED: Cause = Cause {
    name: "tab-removed",
    text: "The URL Standard drops every tab, CR and LF, even inside a scheme, a host or a `//`. RFC 3986 allows \
           them nowhere.",
    clauses: &[Url("basic URL parser", "concept-basic-url-parser"), Rfc(3986, "2")],
    examples: &[Parse("http://a.exa\tmple/")],
    stance: Stance::StandardsDiffer,
};

static NEEDS_BASE: Cause = Cause {
    name: "relative-needs-base",
    text: "The URL Standard refuses an input without a scheme unless it has a base. RFC 3986 parses a relative \
           reference on its own.",
    clauses: &[Url("no scheme state", "no-scheme-state"), Rfc(3986, "4.2")],
    examples: &[Parse("/p")],
    stance: Stance::StandardsDiffer,
};

static OPAQUE_BASE: Cause = Cause {
    name: "opaque-base",
    text: "Against a base such as `mailto:a`, the URL Standard resolves only a fragment. RFC 3986 resolves any \
           reference.",
    clauses: &[Url("no scheme state", "no-scheme-state"), Rfc(3986, "5.2.2")],
    examples: &[Resolve("//b.example/", "about:blank")],
    stance: Stance::StandardsDiffer,
};

pub(crate) static BACKSLASH: Cause = Cause {
    name: "backslash",
    text: "In http, https, ws, wss, ftp and file URLs the URL Standard reads `\\` as `/`, so it ends the host or \
           a segment. RFC 3986 does not allow it, and a lenient splitter reads on past it.",
    clauses: &[Url("authority state", "authority-state"), Rfc(3986, "3.2")],
    examples: &[Parse("http://a.example\\@b.example/")],
    stance: Stance::StandardsDiffer,
};

static SAME_SCHEME_RELATIVE: Cause = Cause {
    name: "same-scheme-relative",
    text: "The URL Standard takes `https:p` for a relative reference if the base is https too. A strict RFC 3986 \
           resolver takes it for a whole URI.",
    clauses: &[
        Url("special relative or authority state", "special-relative-or-authority-state"),
        Rfc(3986, "5.4.2"),
    ],
    examples: &[Resolve("https:p", "https://a.example/")],
    stance: Stance::StandardsDiffer,
};

static MISSING_SLASHES: Cause = Cause {
    name: "missing-slashes",
    text: "After http, https, ws, wss and ftp the URL Standard reads a host even without `//`. RFC 3986 reads a \
           path and no host.",
    clauses: &[Url("special authority slashes state", "special-authority-slashes-state"), Rfc(3986, "3")],
    examples: &[Parse("http:a.example/p"), Parse("ws:/a.example")],
    stance: Stance::StandardsDiffer,
};

static EXTRA_SLASHES: Cause = Cause {
    name: "extra-slashes",
    text: "In http, https, ws, wss and ftp URLs the URL Standard skips any number of slashes before the host. \
           RFC 3986 reads an empty host and a path.",
    clauses: &[
        Url("special authority ignore slashes state", "special-authority-ignore-slashes-state"),
        Rfc(3986, "3.2"),
    ],
    examples: &[Parse("http:///a.example/p")],
    stance: Stance::StandardsDiffer,
};

static FILE_WITHOUT_AUTHORITY: Cause = Cause {
    name: "file-without-authority",
    text: "The URL Standard gives every file URL a host, empty if need be, and an absolute path.",
    clauses: &[Url("file state", "file-state"), Rfc(3986, "3")],
    examples: &[Parse("file:p")],
    stance: Stance::StandardsDiffer,
};

static FILE_DRIVE_AS_HOST: Cause = Cause {
    name: "file-drive-as-host",
    text: "In `file://c:/p` the URL Standard reads a drive letter, and starts the path there. RFC 3986 reads the \
           host `c` and an empty port.",
    clauses: &[Url("file host state", "file-host-state"), Rfc(3986, "3.2")],
    examples: &[Parse("file://c:/p")],
    stance: Stance::StandardsDiffer,
};

/// The reference as it is being rewritten. The scheme is kept apart, so that the rest cannot turn
/// into one.
struct Spelling<'a> {
    scheme: Option<&'a [u8]>,
    rest: Cow<'a, [u8]>,
    base: Option<&'a Parts<'a>>,
}

impl<'a> Spelling<'a> {
    fn of(text: &'a str, base: Option<&'a Parts<'a>>) -> Self {
        let (scheme, rest) = split::scheme(text.as_bytes());
        Self { scheme, rest: Cow::Borrowed(rest), base }
    }

    fn parts(&self) -> Parts<'_> {
        split::after_scheme(self.scheme, &self.rest)
    }

    /// What RFC 3986 makes of it.
    fn reading(&self) -> Reading {
        let parts = self.parts();
        // The base is parsed already, so only the reference can be invalid.
        let invalid = plain_split::invalid_components(&parts);
        match self.base {
            Some(base) => Reading::from_parts(&resolve::transform(base, &parts).parts(), invalid),
            None => Reading::from_parts(&parts, invalid),
        }
    }

    fn rewrite(&mut self, rewriting: &mut Rewriting, cause: &'static Cause, pieces: &[&[u8]]) {
        self.rest = Cow::Owned(pieces.concat());
        rewriting.resplit(cause, self.reading());
    }
}

pub(super) fn apply(rewriting: &mut Rewriting, request: &Request<'_>) -> StepResult {
    let (input, base) = request.as_text().unwrap_or_default();
    let Some(base_text) = base else {
        return rewrite_reference(rewriting, input, None);
    };
    whatwg::parse(base_text, None).map_err(|_| &BASE_PARSED_FIRST)?.with_parts(|base| {
        rewriting.resplit(&BASE_PARSED_FIRST, Spelling::of(input, Some(base)).reading());
        if crate::strict::parse_uri(base_text).is_err() {
            rewriting.accept(&BASE_PARSED_FIRST);
        }
        rewrite_reference(rewriting, input, Some(base))
    })
}

fn rewrite_reference(rewriting: &mut Rewriting, input: &str, base: Option<&Parts<'_>>) -> StepResult {
    let trimmed = input.trim_matches(whatwg::is_c0_or_space);
    let mut text = Cow::Borrowed(trimmed);
    if trimmed.len() < input.len() {
        rewriting.accept(&ENDS_TRIMMED);
        rewriting.resplit(&ENDS_TRIMMED, Spelling::of(trimmed, base).reading());
    }
    if text.contains(whatwg::is_tab_or_newline) {
        text = Cow::Owned(text.replace(whatwg::is_tab_or_newline, ""));
        rewriting.accept(&TAB_REMOVED);
        rewriting.resplit(&TAB_REMOVED, Spelling::of(&text, base).reading());
    }
    let mut spelling = Spelling::of(&text, base);
    let scheme = match (spelling.scheme, base) {
        (Some(scheme), _) => scheme.to_ascii_lowercase(),
        (None, None) => return Err(&NEEDS_BASE),
        (None, Some(base)) if base.is_opaque() && !text.starts_with('#') => {
            return Err(&OPAQUE_BASE);
        }
        (None, Some(base)) => base.scheme.unwrap_or_default().to_vec(),
    };
    if whatwg::is_special(&scheme) {
        rewrite_special(rewriting, &mut spelling, &scheme);
    }
    let reference = spelling.parts();
    if !rewriting.now.invalid.is_empty() {
        field_normalization::tolerate_stray_bytes(rewriting, &reference);
    }
    path::apply(rewriting, base, &reference, &scheme);
    Ok(())
}

fn rewrite_special(rewriting: &mut Rewriting, spelling: &mut Spelling<'_>, scheme: &[u8]) {
    let rest = spelling.rest.clone();
    let (head, tail) = rest.split_at(memchr::memchr2(b'?', b'#', &rest).unwrap_or(rest.len()));
    if head.contains(&b'\\') {
        let head: Vec<u8> = head.iter().map(|&byte| if byte == b'\\' { b'/' } else { byte }).collect();
        rewriting.accept(&BACKSLASH);
        spelling.rewrite(rewriting, &BACKSLASH, &[&head, tail]);
    }
    let rest = spelling.rest.clone();
    let slashes = rest.iter().take_while(|&&byte| byte == b'/').count();
    let after_slashes = &rest[slashes..];
    if spelling.scheme.is_some()
        && slashes < 2
        && spelling.base.is_some_and(|base| base.scheme == Some(scheme))
    {
        spelling.scheme = None;
        spelling.rewrite(rewriting, &SAME_SCHEME_RELATIVE, &[&rest]);
    }
    match (scheme, slashes) {
        (_, 0 | 1) if spelling.scheme.is_none() => {}
        (b"file", 0 | 1) => spelling.rewrite(rewriting, &FILE_WITHOUT_AUTHORITY, &[b"///", after_slashes]),
        (b"file", 2) if drive::starts_with_letter(after_slashes) => {
            spelling.rewrite(rewriting, &FILE_DRIVE_AS_HOST, &[b"///", after_slashes]);
        }
        (b"file", _) | (_, 2) => {}
        (_, 0 | 1) => spelling.rewrite(rewriting, &MISSING_SLASHES, &[b"//", after_slashes]),
        (_, _) => spelling.rewrite(rewriting, &EXTRA_SLASHES, &[b"//", after_slashes]),
    }
}
