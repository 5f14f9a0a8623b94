//! The report as one page that needs no other file.

mod evidence;

use anyhow::Result;
use serde::Serialize;

use self::evidence::Evidence;
use super::{Contents, template};
use crate::model::safe_text;
use crate::oracle::Oracle;

#[derive(Serialize)]
struct Page<'a> {
    view: &'a Contents<'a>,
    /// One for each item of the view.
    evidence: Vec<Evidence>,
    /// Names and versions: those that take part, then those that only the catalog knows.
    parsers: Vec<(String, Option<String>)>,
    style: &'static str,
    script: &'static str,
}

/// The readings are today's, by the parsers of the oracle.
pub(crate) fn render(view: &Contents<'_>, oracle: &Oracle) -> Result<String> {
    let mut parsers: Vec<_> = oracle
        .parsers()
        .map(|(_, parser)| (safe_text::prose(parser.name()), Some(safe_text::prose(parser.version()))))
        .collect();
    for name in view.items.iter().filter_map(|item| item.at_fault.as_ref()) {
        if parsers.iter().all(|(known, _)| known != name) {
            parsers.push((name.clone(), None));
        }
    }
    let evidence = evidence::gather(oracle, view.items.iter().map(|item| item.entry));
    let page =
        Page { view, evidence, parsers, style: include_str!("page.css"), script: include_str!("page.js") };
    template::render("page.html", include_str!("page.html"), &page)
}
