//! From a `URI-reference` to a `request-target`.

use super::rewriting::{Rewriting, StepResult};
use crate::model::{Component, Reading};
use crate::operations::plain_split;
use crate::oracle::causes::{Cause, Clause::Rfc, Example::Parse, Stance};
use crate::strict::{parts::Parts, split};

pub(super) static ALL: &[&Cause] =
    &[&ORIGIN_FORM, &AUTHORITY_FORM, &TARGET_NOT_RELATIVE, &TARGET_HAS_NO_FRAGMENT];

static ORIGIN_FORM: Cause = Cause {
    name: "origin-form-slashes",
    text: "A request target that starts with `//` is a path. In a URI reference the same bytes start an authority.",
    clauses: &[Rfc(9112, "3.2.1"), Rfc(3986, "4.2")],
    examples: &[Parse("//a.example/p")],
    stance: Stance::StandardsDiffer,
};

static AUTHORITY_FORM: Cause = Cause {
    name: "authority-form",
    text: "A request target without a leading slash can be a host and a port. A URI reference reads the same bytes \
           as a scheme and a path, or as a relative path.",
    clauses: &[Rfc(9112, "3.2.3"), Rfc(3986, "4.1")],
    examples: &[Parse("a.example:3000")],
    stance: Stance::StandardsDiffer,
};

static TARGET_NOT_RELATIVE: Cause = Cause {
    name: "target-not-relative",
    text: "A request target is never empty, and never a path or a query without a leading slash.",
    clauses: &[Rfc(9112, "3.2"), Rfc(3986, "4.2")],
    examples: &[Parse("a.example/p")],
    stance: Stance::StandardsDiffer,
};

pub(super) static TARGET_HAS_NO_FRAGMENT: Cause = Cause {
    name: "target-has-no-fragment",
    text: "A request target cannot have a fragment.",
    clauses: &[Rfc(9112, "3.2"), Rfc(3986, "3.5")],
    examples: &[Parse("/p#f")],
    stance: Stance::StandardsDiffer,
};

pub(super) fn apply(rewriting: &mut Rewriting, input: &[u8]) -> StepResult {
    let reading = |parts: Parts<'_>| Reading::from_parts(&parts, plain_split::invalid_components(&parts));
    let (scheme, rest) = split::scheme(input);
    if input.starts_with(b"//") {
        rewriting.resplit(&ORIGIN_FORM, reading(split::from_path(input)));
    } else if input != b"*"
        && !input.starts_with(b"/")
        && (scheme.is_none() || rest.iter().all(u8::is_ascii_digit))
    {
        let authority = split::from_authority(input);
        let is_host_and_port = plain_split::outside_target_forms(&authority).is_empty();
        rewriting.resplit(&AUTHORITY_FORM, reading(authority));
        if !is_host_and_port {
            return Err(&TARGET_NOT_RELATIVE);
        }
    }
    if rewriting.now.value(Component::Fragment).is_some() {
        return Err(&TARGET_HAS_NO_FRAGMENT);
    }
    // Only brackets are valid in a reference's authority and invalid in a target's path.
    if rewriting.now.invalid.is_empty() { Ok(()) } else { Err(&ORIGIN_FORM) }
}
