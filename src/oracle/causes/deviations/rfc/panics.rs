//! Deviations that panic where the standard has an answer.

use crate::model::{Component, Crash, Op, Reading};
use crate::operations::plain_split;
use crate::oracle::causes::Example::{Of, Resolve};
use crate::oracle::causes::deviations::Switches;
use crate::oracle::causes::{Cause, Clause::Rfc, Stance};

pub(crate) static ALL: &[&Cause] = &[&INVALID_SCHEME_PANICS, &DOUBLE_SLASH_TARGET_PANICS];

static INVALID_SCHEME_PANICS: Cause = Cause {
    name: "invalid-scheme-panics",
    text: "Parsing a URI such as `1:b`, with a colon after something that is no scheme, panics. It should be an error.",
    clauses: &[Rfc(3986, "3.1")],
    examples: &[Of(Op::Normalize, "1:b"), Resolve("p", "1:b")],
    stance: Stance::Bug,
};

static DOUBLE_SLASH_TARGET_PANICS: Cause = Cause {
    name: "double-slash-target-panics",
    text: "Resolution panics when the target has no authority and its path starts with `//`. Any base will do, if \
           the reference has a scheme.",
    clauses: &[Rfc(3986, "5.2.2")],
    examples: &[Resolve("x:/.//p", "https://a.example/")],
    stance: Stance::Bug,
};

pub(crate) fn on_uri(uri: &Reading, switches: &mut Switches<'_>) -> Option<Reading> {
    let parts = uri.parts();
    let applies = super::valid_input_refused::has_early_colon(&parts)
        && plain_split::stray_bytes(Component::Path, parts.path).next().is_none();
    (applies && switches.fire(&INVALID_SCHEME_PANICS)).then(|| Reading::crashed(Crash::Panic, ""))
}

pub(crate) fn on_target(target: &Reading, switches: &mut Switches<'_>) -> Option<Reading> {
    let parts = target.parts();
    let applies = target.is_accepted() && parts.host.is_none() && parts.path.starts_with(b"//");
    (applies && switches.fire(&DOUBLE_SLASH_TARGET_PANICS)).then(|| Reading::crashed(Crash::Panic, ""))
}
