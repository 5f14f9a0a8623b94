//! `urldiff explain`

use anyhow::Result;

use crate::audit;
use crate::catalog;
use crate::cli::exit::{Exit, bad_input};
use crate::cli::output::print;
use crate::cli::session::{self, Session};
use crate::model::safe_text;
use crate::oracle::causes::{self, Cause};
use crate::report::terminal::{BOLD, labelled};
use crate::report::{comparison, explanations};

#[derive(clap::Args)]
pub(in crate::cli) struct Explain {
    /// The name of a cause, or the id of a finding that has one
    cause: Option<String>,
}

impl Explain {
    pub(super) fn run(self, session: &Session) -> Result<Exit> {
        let Some(name) = self.cause else {
            let entry = |cause: &Cause| format!("{BOLD}{}{BOLD:#}\n{}", cause.name, labelled("", cause.text));
            print(&causes::all().map(entry).collect::<String>())?;
            return Ok(Exit::NothingNew);
        };
        let last = name.rsplit('.').next().unwrap_or_default();
        let known = causes::named(last);
        let catalog = session.catalog()?;
        let bypasses = catalog
            .records()
            .map(|record| &record.finding)
            .filter(|finding| finding.id.ends_with(&format!(".{last}")));
        let catalogued = bypasses.filter_map(|finding| finding.audit.as_ref()).next();
        let advice = audit::advice_on(last).or(catalogued.map(|story| [&story.why[..], &story.fix[..]]));
        if let Some([why, fix]) = advice.filter(|_| known.is_none()) {
            let (why, fix) = (&safe_text::prose(why), &safe_text::prose(fix));
            print(&format!("{BOLD}{last}{BOLD:#}\n\n{}{}", labelled("why", why), labelled("fix", fix)))?;
            return Ok(Exit::NothingNew);
        }
        let known = known
            .ok_or_else(|| bad_input(format!("there is no cause {name:?}; `urldiff explain` lists them")))?;
        let oracle = session.oracle()?;
        let findings = catalog
            .records()
            .map(|record| &record.finding)
            .filter(|finding| finding.cause.as_deref() == Some(known.name));
        let ids: Vec<&str> = findings.map(|finding| finding.id.as_str()).collect();
        let records = catalog::built_in().map(|record| &record.finding);
        let shown_by = records
            .filter(|finding| finding.cause.as_deref() == Some(known.name))
            .find_map(|finding| finding.at_fault.as_deref());
        let case = known.examples[0].case();
        let examination = oracle.examine(&case.request(crate::model::Purpose::Display));
        session::ensure_answering(&oracle)?;
        print(&format!(
            "{BOLD}{}{BOLD:#}\n\n{}{}\n{}\n{}\nTo reproduce:\n{}\n",
            known.name,
            explanations::paragraphs(known, None),
            if ids.is_empty() { String::new() } else { labelled("findings", &ids.join(" ")) },
            comparison::heading(&case),
            comparison::render(&oracle, &case, &examination),
            explanations::example_command(known, shown_by),
        ))?;
        Ok(Exit::NothingNew)
    }
}
