//! `--fail-on`: which new findings make the status 1.

use super::exit::Exit;
use super::output::remark;
use crate::model::Severity;
use crate::report::Entry;
use crate::report::terminal::counted;

#[derive(Clone, Copy, clap::Args)]
pub(super) struct FailOn {
    /// Exit with 1 only for a new finding that is at least this severe: any, low, medium or high
    #[arg(long, value_name = "SEVERITY", default_value = "any", value_parser = severity)]
    fail_on: Severity,
}

fn severity(text: &str) -> Result<Severity, String> {
    if text == "any" { Ok(Severity::Info) } else { text.parse() }
}

impl FailOn {
    /// This, unless it is the default.
    pub(super) fn or(self, other: Self) -> Self {
        if self.fail_on == Severity::Info { other } else { self }
    }

    pub(super) fn exit(self, entries: &[Entry<'_>]) -> Exit {
        let new: Vec<Severity> =
            entries.iter().filter(|entry| entry.is_new()).map(|entry| entry.finding.severity).collect();
        let fails = new.iter().any(|&severity| severity >= self.fail_on);
        if !fails && !new.is_empty() {
            remark(format_args!(
                "note: {}, but none that is {} or worse.",
                counted(new.len(), "new finding"),
                self.fail_on
            ));
        }
        Exit::found_if(fails)
    }
}
