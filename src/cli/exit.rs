//! Exit statuses, and the errors that lead to each.

use std::fmt::{self, Display};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Exit {
    NothingNew = 0,
    Found = 1,
    BadInput = 2,
    Failed = 3,
}

impl Exit {
    pub(super) fn of_error(error: &anyhow::Error) -> Self {
        if error.is::<BadInput>() { Self::BadInput } else { Self::Failed }
    }

    pub(super) fn found_if(found: bool) -> Self {
        if found { Self::Found } else { Self::NothingNew }
    }
}

/// An error that the user can mend. Every other one is a failure of the tool.
#[derive(Debug)]
struct BadInput(String);

impl Display for BadInput {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for BadInput {}

pub(super) fn bad_input(problem: impl Display) -> anyhow::Error {
    BadInput(problem.to_string()).into()
}
