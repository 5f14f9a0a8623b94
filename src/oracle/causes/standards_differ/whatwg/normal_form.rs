//! From RFC 3986's normal form to the URL Standard's.

use crate::model::{Op, Request};
use crate::operations::plain_split;
use crate::oracle::causes::Clause::{Rfc, Url};
use crate::oracle::causes::standards_differ::rewriting::{Rewriting, StepResult};
use crate::oracle::causes::{Cause, Example::Of, Stance};

pub(crate) static ALL: &[&Cause] = &[&PARSED_DIFFERENTLY, &LESS_NORMALIZED];

static PARSED_DIFFERENTLY: Cause = Cause {
    name: "parsed-differently",
    text: "The standards differ on `parse`, in a way that RFC 3986's normalization does not even out.",
    clauses: &[Url("basic URL parser", "concept-basic-url-parser"), Rfc(3986, "6.2.2")],
    examples: &[Of(Op::Normalize, "http://0x7f.1/")],
    stance: Stance::StandardsDiffer,
};

static LESS_NORMALIZED: Cause = Cause {
    name: "less-normalized",
    text: "The URL Standard keeps what RFC 3986 normalizes: escapes as they are written, and in schemes that are \
           not special the host's case, the default port, an empty path and the dots of an opaque one.",
    clauses: &[Url("URL equivalence", "url-equivalence"), Rfc(3986, "6.2.2")],
    examples: &[Of(Op::Normalize, "http://a.example/%61dmin")],
    stance: Stance::StandardsDiffer,
};

pub(crate) fn apply(rewriting: &mut Rewriting, request: &Request<'_>) -> StepResult {
    let mut parsing = Rewriting::new(plain_split::reference(request.input));
    let verdict = super::pipeline::apply(&mut parsing, &Request { op: Op::Parse, ..*request });
    let parsed = parsing.finish(verdict).now;
    if !parsed.is_accepted() {
        return Err(&PARSED_DIFFERENTLY);
    }
    rewriting.resplit(&PARSED_DIFFERENTLY, plain_split::normalized(&parsed));
    rewriting.resplit(&LESS_NORMALIZED, parsed);
    Ok(())
}
