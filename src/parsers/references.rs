//! The three references, behind the same trait as the subjects. Their answers are in `operations`.

use super::Parser;
use crate::model::{Op, Reading, Request, Standard};
use crate::operations;
use crate::whatwg::{self, Failure, Url};

struct Reference(Standard);

pub(crate) fn of(standard: Standard) -> &'static dyn Parser {
    match standard {
        Standard::Rfc3986 => &Reference(Standard::Rfc3986),
        Standard::Whatwg => &Reference(Standard::Whatwg),
        Standard::RequestTarget => &Reference(Standard::RequestTarget),
    }
}

pub(crate) fn all() -> Vec<Box<dyn Parser>> {
    Standard::ALL.iter().map(|&standard| Box::new(Reference(standard)) as _).collect()
}

/// The standard whose reference has this name.
pub(crate) fn named(name: &str) -> Option<Standard> {
    Standard::ALL.iter().copied().find(|&standard| of(standard).name() == name)
}

impl Parser for Reference {
    fn name(&self) -> &str {
        match self.0 {
            Standard::Rfc3986 => "strict",
            Standard::Whatwg => "whatwg",
            Standard::RequestTarget => "strict-target",
        }
    }

    fn version(&self) -> &str {
        match self.0 {
            Standard::Rfc3986 | Standard::RequestTarget => env!("CARGO_PKG_VERSION"),
            Standard::Whatwg => "2026-08",
        }
    }

    fn standard(&self) -> Standard {
        self.0
    }

    fn supports(&self, op: Op) -> bool {
        op.primitive() == op
            && (self.0 != Standard::RequestTarget || operations::of(op).request_target.is_some())
    }

    fn read(&self, request: &Request<'_>) -> Reading {
        let operation = operations::of(request.op);
        match self.0 {
            Standard::Rfc3986 => (operation.strict)(request)
                .unwrap_or_else(|error| (operation.plain)(request).refused(request, error)),
            Standard::Whatwg => read_whatwg(request, whatwg::parse),
            Standard::RequestTarget => {
                operation.request_target.map_or_else(Reading::skipped, |read| read(request))
            }
        }
    }
}

/// The reading of a parser that follows the URL Standard, and has `parse_url` as its basic URL parser.
pub(crate) fn read_whatwg(
    request: &Request<'_>,
    mut parse_url: impl FnMut(&str, Option<&Url>) -> Result<Url, Failure>,
) -> Reading {
    (operations::of(request.op).whatwg)(request, &mut |input, base| {
        let base = base.map(|base| parse_url(base, None)).transpose();
        match base.and_then(|base| parse_url(input, base.as_ref())) {
            Ok(url) => url.with_parts(|parts| Reading::of_url(request, parts)),
            Err(whatwg::host::NO_VERDICT) => Reading::skipped(),
            Err(failure) => Reading::rejected(request, failure),
        }
    })
}
