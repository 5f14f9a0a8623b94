//! From RFC 3986 to the URL Standard: the steps of parsing and resolution, in their order.

use super::{field_normalization, host, splitting};
use crate::model::Request;
use crate::oracle::causes::standards_differ::rewriting::{Rewriting, StepResult};

pub(crate) fn apply(rewriting: &mut Rewriting, request: &Request<'_>) -> StepResult {
    splitting::apply(rewriting, request)?;
    field_normalization::lowercase_scheme(rewriting);
    host::apply(rewriting)?;
    field_normalization::apply(rewriting)
}
