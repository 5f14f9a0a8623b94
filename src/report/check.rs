//! The end of `check`: a line for each step, and the verdict.

use std::time::Duration;

use super::terminal::{self, BOLD, Cell, DIM, MARKED};
use crate::model::safe_text;

/// How a step ended. The greatest decides the verdict.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Ending {
    Passed,
    Incomplete,
    Found,
    Refused,
    Failed,
    Stopped,
}

impl Ending {
    /// The word for one step, and the verdict if it is the worst.
    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Passed => ("passed", "The check passed."),
            Self::Incomplete => {
                ("incomplete", "The check is incomplete; a line with `incomplete:` above says why.")
            }
            Self::Found => (
                "new",
                "The check failed. Fix what is new, or keep it with `urldiff accept FAULT --reason TEXT`.",
            ),
            Self::Refused | Self::Failed => {
                ("error", "The check could not be done; a line with `error:` above says why.")
            }
            Self::Stopped => ("stopped", "The check was stopped. What it had found is catalogued."),
        }
    }
}

pub(crate) fn render(steps: &[(String, Ending, Duration)], worst: Ending) -> String {
    let row = |(title, ending, time): &(String, Ending, Duration)| {
        vec![
            Cell::styled(ending.words().0, if *ending == Ending::Passed { DIM } else { MARKED }),
            Cell::plain(format!("{:.1}s", time.as_secs_f64())),
            Cell::plain(safe_text::prose(title)),
        ]
    };
    let rows: Vec<_> =
        [terminal::heading(["RESULT", "TIME", "STEP"])].into_iter().chain(steps.iter().map(row)).collect();
    format!("\n{}{BOLD}{}{BOLD:#}\n", terminal::table(&rows), worst.words().1)
}
