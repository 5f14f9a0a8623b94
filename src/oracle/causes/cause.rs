//! What is said about a cause.

use std::fmt;

use crate::model::{Case, Op};

#[derive(Debug)]
pub(crate) struct Cause {
    /// Part of the ids of findings, so it never changes.
    pub name: &'static str,
    pub text: &'static str,
    pub clauses: &'static [Clause],
    /// A deviation may explain a parser's readings only if the parser shows it on all of these
    /// that are of its operations.
    pub examples: &'static [Example],
    pub stance: Stance,
}

impl PartialEq for Cause {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

/// Whether anyone is wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stance {
    /// Each side follows its own standard.
    StandardsDiffer,
    /// The parser breaks its standard.
    Bug,
    /// As `Bug`, but each parser named here says so itself, in the place named.
    Intended(&'static [(&'static str, &'static str)]),
    /// The reading is not the raw one, but the standard allows this normalization.
    Permitted,
}

impl Cause {
    /// Where this parser documents the deviation as intended.
    pub(crate) fn documented_by(&self, parser: &str) -> Option<&'static str> {
        let Stance::Intended(parsers) = self.stance else { return None };
        let without_release = parser.split(['@', '+']).next();
        parsers.iter().find(|(name, _)| Some(*name) == without_release).map(|(_, place)| *place)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Clause {
    /// An RFC's number, and a section.
    Rfc(u16, &'static str),
    /// A definition in the URL Standard, and its anchor.
    Url(&'static str, &'static str),
    /// An anchor in UTS #46.
    Uts46(&'static str),
}

pub(super) const FORM_PARSER: Clause =
    Clause::Url("application/x-www-form-urlencoded parsing", "concept-urlencoded-parser");

impl Clause {
    pub(crate) fn link(self) -> String {
        match self {
            Self::Rfc(number, section) => {
                let part = if section.starts_with(char::is_alphabetic) { "appendix" } else { "section" };
                format!("https://www.rfc-editor.org/rfc/rfc{number}#{part}-{section}")
            }
            Self::Uts46(anchor) => format!("https://www.unicode.org/reports/tr46/#{anchor}"),
            Self::Url(_, anchor) => format!("https://url.spec.whatwg.org/#{anchor}"),
        }
    }
}

impl fmt::Display for Clause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rfc(number, section) => write!(f, "RFC {number}, section {section}"),
            Self::Uts46("ProcessingStepNormalize") => f.write_str("UTS #46, Processing"),
            Self::Uts46(anchor) => write!(f, "UTS #46, {}", anchor.replace('_', " ")),
            Self::Url(title, _) => write!(f, "URL Standard, {title}"),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Example {
    Parse(&'static str),
    /// A reference, then its base.
    Resolve(&'static str, &'static str),
    Of(Op, &'static str),
    /// An input, then its base.
    On(Op, &'static str, &'static str),
    /// A start, then a piece so many times.
    Repeated(Op, &'static str, &'static str, usize),
}

impl Example {
    pub(crate) fn case(self) -> Case {
        let (op, input, base) = match self {
            Self::Parse(input) => (Op::Parse, input.into(), ""),
            Self::Resolve(reference, base) => (Op::Resolve, reference.into(), base),
            Self::Of(op, input) => (op, input.into(), ""),
            Self::On(op, input, base) => (op, input.into(), base),
            Self::Repeated(op, start, piece, count) => (op, start.to_owned() + &piece.repeat(count), ""),
        };
        Case { op, input: input.into_bytes(), base: base.into() }
    }
}
