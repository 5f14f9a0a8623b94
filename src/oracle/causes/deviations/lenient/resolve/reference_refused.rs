//! Deviations that refuse to resolve a reference against a base such as `mailto:a`.

use crate::oracle::causes::deviations::{Switches, rfc};
use crate::oracle::causes::{Cause, Clause::Rfc, Example::Resolve, Stance};
use crate::strict::parts::Parts;

pub(super) static OPAQUE_BASE_REFUSES_QUERY: Cause = Cause {
    name: "opaque-base-refuses-query",
    text: "Against a base with no slash after its scheme, a reference with a query is refused.",
    clauses: &[Rfc(3986, "5.2.2")],
    examples: &[Resolve("?q", "x:p")],
    stance: Stance::Bug,
};

pub(super) fn refuses(base: &Parts<'_>, reference: &Parts<'_>, switches: &mut Switches<'_>) -> bool {
    let is_refused = rfc::resolution::refuses(base, reference, switches);
    base.is_opaque() && reference.query.is_some() && switches.fire(&OPAQUE_BASE_REFUSES_QUERY) || is_refused
}
