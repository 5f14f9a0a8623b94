//! A reading on its way from one standard to another, and the changes made to it.

use crate::model::{Component, ComponentSet, Outcome, Reading, Severity};
use crate::oracle::causes::{Cause, Change};
use crate::oracle::effect;

/// `Err` is the cause for which the other standard rejects.
pub(crate) type StepResult = Result<(), &'static Cause>;

pub(crate) struct Rewriting {
    pub now: Reading,
    pub changes: Vec<Change>,
    /// The step that moved bytes into an authority which has no room for them.
    broke_authority: Option<&'static Cause>,
}

impl Rewriting {
    pub(crate) fn new(start: Reading) -> Self {
        Self { now: start, changes: Vec::new(), broke_authority: None }
    }

    pub(crate) fn value(&self, component: Component) -> &[u8] {
        self.now.value(component).unwrap_or_default()
    }

    /// A step that changes one field.
    pub(crate) fn rewrite(&mut self, cause: &'static Cause, component: Component, value: Option<&[u8]>) {
        let before = self.now.value(component);
        if before != value {
            let severity = effect::of_values(component, self.now.value(Component::Scheme), before, value);
            self.changes.push(Change { cause, component, severity });
            self.now.set(component, value);
        }
    }

    /// A step after which the input splits anew.
    pub(crate) fn resplit(&mut self, cause: &'static Cause, next: Reading) {
        for component in self.now.differences(&next).iter() {
            self.changes.push(Change {
                cause,
                component,
                severity: effect::between(component, &self.now, &next),
            });
        }
        if !self.now.invalid.is_empty() && next.invalid.is_empty() {
            self.accept(cause);
        }
        let bad_authority = |reading: &Reading| {
            reading.invalid.contains(Component::Host) || reading.invalid.contains(Component::Port)
        };
        if bad_authority(&next) != bad_authority(&self.now) {
            self.broke_authority = bad_authority(&next).then_some(cause);
        }
        self.now = next;
    }

    /// A step that lets pass something which RFC 3986 refuses.
    pub(crate) fn accept(&mut self, cause: &'static Cause) {
        self.changes.push(Change { cause, component: Component::Acceptance, severity: Severity::Low });
    }

    pub(crate) fn finish(mut self, verdict: StepResult) -> Self {
        match verdict {
            Ok(()) => self.now.set_invalid(ComponentSet::default()),
            Err(cause) => {
                self.changes.retain(|change| change.component != Component::Acceptance);
                self.accept(self.broke_authority.unwrap_or(cause));
                self.now.outcome = Outcome::Rejected;
            }
        }
        self
    }
}
