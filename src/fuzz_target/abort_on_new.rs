//! For OSS-Fuzz and ClusterFuzzLite, which expect a crash: a finding outside the baseline becomes one.

use std::collections::BTreeMap;
use std::{env, io};

use crate::catalog::{self, Catalog, Status};
use crate::model::Folder;
use crate::model::{Case, safe_text};
use crate::oracle::Oracle;
use crate::triage::{Finding, Triage};

/// The environment of the run overrules that of the build.
pub(super) fn is_wanted(at_build_time: Option<&str>) -> bool {
    let at_run_time = env::var("URLDIFF_ABORT_ON_NEW").ok();
    !matches!(at_run_time.as_deref().or(at_build_time), None | Some("" | "0"))
}

pub(super) struct AbortOnNew {
    catalog: Catalog,
    earlier: BTreeMap<String, Finding>,
}

impl AbortOnNew {
    /// Those services copy only the folder of the target, so a catalog is also looked for there.
    pub(super) fn new(named: Option<Folder>) -> io::Result<Self> {
        let beside_target = || Some(Folder(env::current_exe().ok()?.parent()?.into()));
        let catalog = Catalog::open(&named.or_else(beside_target).unwrap_or_else(|| Folder(".".into())))?;
        match catalog.unreadable.first_key_value() {
            Some((path, problem)) => Err(io::Error::other(format!("{}: {problem}", path.display()))),
            None => Ok(Self { earlier: catalog.earlier_findings(), catalog }),
        }
    }

    pub(super) fn check(&mut self, oracle: &Oracle, case: &Case) {
        let mut triage = Triage::new(oracle, std::mem::take(&mut self.earlier));
        triage.add(case);
        let is_new = |finding: &&Finding| {
            self.catalog.status_of_seen(finding) == Status::New && !self.is_marked_panic(finding)
        };
        if let Some(finding @ Finding { id, severity, effect, .. }) = triage.found().values().find(is_new) {
            // ClusterFuzz tells crashes apart by their stack, which is the same for all, or by a message in this old form.
            eprintln!("thread 'urldiff' panicked at '{}', urldiff", finding.fault());
            panic!("urldiff: new finding {id} ({severity}): {}", safe_text::prose(&effect.text));
        }
        self.earlier = triage.into_earlier();
    }

    /// A panic that needs debug assertions is catalogued on the finding that a release build shows.
    fn is_marked_panic(&self, seen: &Finding) -> bool {
        let mut records = self.catalog.records().chain(catalog::built_in().map(|record| record as &_));
        records.any(|record| {
            record.finding.with_debug_assertions.as_ref().is_some_and(|panic| panic.text == seen.effect.text)
                && self.catalog.status(record) == Status::Accepted
        })
    }
}
