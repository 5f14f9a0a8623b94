//! Which findings `report` and `export` take.

use anyhow::Result;

use super::exit::bad_input;
use super::parser_choice::Choice;
use crate::audit::Policy;
use crate::catalog::Status;
use crate::model::{Component, Op, Severity};
use crate::report::Entry;
use crate::triage::Finding;

#[derive(clap::Args)]
#[command(next_help_heading = "Filters")]
pub(super) struct Filter {
    /// Only findings that blame one of these, or bypasses with one of them as the check or the use
    #[arg(long, value_delimiter = ',', value_name = "NAME,...")]
    pub parser: Vec<String>,
    /// Only findings in these components, such as host,port
    #[arg(long, value_delimiter = ',', value_name = "NAME,...")]
    component: Vec<Component>,
    /// Only findings at least this severe: info, low, medium or high
    #[arg(long, value_name = "LEVEL")]
    severity: Option<Severity>,
    /// Only findings that are new, accepted or fixed
    #[arg(long, value_delimiter = ',', value_name = "STATUS,...")]
    status: Vec<Status>,
    /// Only findings of these operations
    #[arg(long, value_delimiter = ',', value_name = "OP,...")]
    op: Vec<Op>,
    /// Only bypasses of this policy
    #[arg(long)]
    pub policy: Option<Policy>,
}

impl Filter {
    pub(super) fn apply<'a>(&self, choice: &Choice, mut entries: Vec<Entry<'a>>) -> Result<Vec<Entry<'a>>> {
        let is_unknown = |name: &&String| {
            choice.kind(name).is_err() && !entries.iter().any(|entry| concerns(entry.finding, name))
        };
        if let Some(name) = self.parser.iter().find(is_unknown) {
            return Err(bad_input(format!(
                "--parser: no parser is named {name:?}, and no finding is about one"
            )));
        }
        entries.retain(|&Entry { finding, status }| {
            (self.parser.is_empty() || self.parser.iter().any(|name| concerns(finding, name)))
                && admits(&self.component, finding.component)
                && admits(&self.status, status)
                && admits(&self.op, finding.op)
                && self.severity <= Some(finding.severity)
                && (self.policy.is_none() || self.policy == finding.audit.as_ref().map(|story| story.policy))
        });
        Ok(entries)
    }
}

fn admits<T: PartialEq>(chosen: &[T], value: T) -> bool {
    chosen.is_empty() || chosen.contains(&value)
}

fn concerns(finding: &Finding, name: &str) -> bool {
    let mut stages =
        finding.audit.iter().flat_map(|story| story.check.split(',').chain(story.used.split(',')));
    finding.at_fault.as_deref() == Some(name) || stages.any(|stage| stage == name)
}
