//! Which subjects are a project's own, for the commands that keep its gate.

use super::choice::Choice;

impl Choice {
    /// Whether the file has parsers of the user's own, or names some.
    pub(in crate::cli) fn has_own_parsers(&self) -> bool {
        self.chosen
            .as_ref()
            .map_or(self.own().next().is_some(), |chosen| !chosen.is_empty() || !self.given.is_empty())
    }

    pub(in crate::cli) fn own(&self) -> impl Iterator<Item = &String> {
        self.commands
            .keys()
            .chain(self.functions.keys())
            .chain(self.crates.keys())
            .filter(|name| !self.is_audit_stage(name))
    }

    pub(in crate::cli) fn is_audit_check(&self, name: &str) -> bool {
        self.audit_checks.iter().any(|check| check == name)
    }

    pub(in crate::cli) fn is_audit_stage(&self, name: &str) -> bool {
        self.is_audit_check(name) || self.audit_uses.iter().any(|used| used == name)
    }

    /// A project that has audits is about its own code, so the linked crates take part only if it names them.
    pub(in crate::cli) fn narrow_to_project(&mut self) {
        if self.chosen.is_none() && !(self.audit_checks.is_empty() && self.audit_uses.is_empty()) {
            self.chosen = Some(self.own().cloned().collect());
        }
    }

    pub(in crate::cli) fn leave_out(&mut self, function: &str) {
        self.functions.remove(function);
        self.chosen.iter_mut().for_each(|chosen| chosen.retain(|name| name != function));
    }

    /// Those that the file defines, and neither searches nor audits.
    pub(in crate::cli) fn left_out(&self) -> Vec<&str> {
        let is_used = |name: &&String| {
            self.includes(name)
                || self.known().any(|other| other.strip_prefix(*name).is_some_and(|end| end.starts_with('@')))
        };
        self.own().filter(|name| !is_used(name)).map(String::as_str).collect()
    }

    /// Whether its findings are meant: it takes part, or is the check of an audit in the file, which can be slow.
    pub(in crate::cli) fn concerns(&self, name: &str) -> bool {
        self.includes(name) || self.is_audit_check(name)
    }
}
