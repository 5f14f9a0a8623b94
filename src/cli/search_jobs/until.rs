//! Watches the spool of a running search for what `--until` names.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::SystemTime;

use crate::catalog::Catalog;
use crate::cli::output::remark;
use crate::model::files;
use crate::model::{Case, Component, Op, Purpose, safe_text};
use crate::oracle::{Observation, Oracle};
use crate::search::spool::Spool;
use crate::triage::Triage;

pub(in crate::cli) struct Until<'a> {
    oracle: &'a Oracle,
    /// `None` if nothing is wanted.
    triage: Option<Triage<'a>>,
    spool: &'a Spool,
    /// Ids, and names of parsers.
    wanted: Vec<String>,
    seen: BTreeSet<PathBuf>,
    start: SystemTime,
}

impl<'a> Until<'a> {
    pub(in crate::cli) fn new(
        oracle: &'a Oracle,
        catalog: &Catalog,
        spool: &'a Spool,
        wanted: Vec<String>,
    ) -> Self {
        for name in wanted.iter().filter(|name| oracle.find(name).is_none() && !starts_like_an_id(name)) {
            remark(format_args!(
                "warning: --until {} is neither a parser that takes part nor an id, so it will not be met",
                safe_text::prose(name)
            ));
        }
        let triage = (!wanted.is_empty()).then(|| Triage::new(oracle, catalog.earlier_findings()));
        Self { oracle, triage, spool, wanted, seen: BTreeSet::new(), start: SystemTime::now() }
    }

    /// The time told is when the search wrote the input, however long it then takes to name its finding.
    pub(in crate::cli) fn has_seen_all(&mut self) -> bool {
        if self.wanted.is_empty() {
            return self.triage.is_some();
        }
        let paths = files::entries(&self.spool.0).unwrap_or_default().into_iter();
        let unseen = paths.filter(|path| self.seen.insert(path.clone()));
        let mut unseen: Vec<_> =
            unseen.filter_map(|path| Some((path.metadata().ok()?.modified().ok()?, path))).collect();
        unseen.sort();
        for (written, path) in unseen {
            let Ok(Some(entry)) = Spool::read(&path) else { continue };
            let shown = self.names_in(entry.case());
            let seconds = written.duration_since(self.start).unwrap_or_default().as_secs_f64();
            for name in self.wanted.extract_if(.., |name| shown.contains(name)) {
                remark(format_args!("Met {name} after {seconds:.2}s."));
            }
        }
        self.wanted.is_empty()
    }

    /// Only a difference that could have a wanted id is minimized.
    fn names_in(&mut self, case: &Case) -> Vec<String> {
        let mut names = Vec::new();
        for observation in &self.oracle.examine(&case.request(Purpose::Search)).observations {
            let parser = observation.leg.at_fault().map(|id| self.oracle.name(id));
            names.extend(parser.map(str::to_owned));
            if self.wanted.iter().any(|id| may_have(observation, id))
                && let Some(triage) = &mut self.triage
            {
                names.extend(triage.take(case, observation));
            }
        }
        names
    }
}

fn starts_like_an_id(name: &str) -> bool {
    matches!(name.splitn(3, '.').collect::<Vec<_>>()[..], [op, component, _]
        if op.parse::<Op>().is_ok() && component.parse::<Component>().is_ok())
}

fn may_have(observation: &Observation, id: &str) -> bool {
    observation.cause().map_or(id.contains(".unexplained-"), |cause| id.ends_with(cause.name))
}
