//! What one cause did to one component.

use super::Cause;
use crate::model::{Component, Severity};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Change {
    pub cause: &'static Cause,
    pub component: Component,
    /// The effect of this change alone, so that a harmless cause is not blamed for its neighbour.
    pub severity: Severity,
}
