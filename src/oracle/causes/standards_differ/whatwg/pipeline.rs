//! From RFC 3986 to the URL Standard: the steps of parsing and resolution, in their order.

use super::{field_normalization, host, splitting};
use crate::model::Request;
use crate::oracle::causes::standards_differ::rewrite_trace::{Trace, Verdict};

pub(crate) fn apply(trace: &mut Trace, request: &Request<'_>) -> Verdict {
    splitting::apply(trace, request)?;
    field_normalization::lowercase_scheme(trace);
    host::apply(trace)?;
    field_normalization::apply(trace)
}
