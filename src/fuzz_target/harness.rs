//! The hot path: run the parsers on one input, and keep it if it shows something new.

use std::io;
use std::sync::atomic::Ordering::Relaxed;

use rustc_hash::FxHashSet;

use super::{feedback, progress};
use crate::model::json::Bytes;
use crate::model::{Case, Op, Purpose, Request};
use crate::oracle::byte_classes;
use crate::oracle::{Oracle, ParserId, Readings};
use crate::parsers::ask;
use crate::search::minimize::minimize;
use crate::search::novelty::Novelty;
use crate::search::spool::{DebugPanic, Spool};

pub(crate) struct Harness {
    op: Op,
    pub oracle: Oracle,
    /// `None` if nothing is to be written.
    spool: Option<Spool>,
    pub gives_feedback: bool,
    novelty: Novelty,
    /// Inputs that ended an earlier process of this run. They are in the spool already.
    deadly: FxHashSet<Vec<u8>>,
    panic_sites: FxHashSet<(ParserId, String)>,
}

impl Harness {
    pub(crate) fn new(op: Op, oracle: Oracle, spool: Option<Spool>) -> io::Result<Self> {
        let deadly =
            spool.as_ref().map(|spool| spool.artifacts(op)).transpose()?.into_iter().flatten().collect();
        Ok(Self {
            op,
            oracle,
            spool,
            gives_feedback: true,
            novelty: Novelty::default(),
            deadly,
            panic_sites: FxHashSet::default(),
        })
    }

    /// Says whether the input may show something new.
    pub(crate) fn test(&mut self, data: &[u8]) -> io::Result<bool> {
        if self.deadly.contains(data) {
            return Ok(false);
        }
        let request = Request::from_fuzz_input(self.op, data);
        let examination = self.oracle.examine(&request);
        let features = byte_classes::features(self.op, request.input);
        if self.gives_feedback {
            feedback::record(&examination, &features);
        }
        let acceptances =
            examination.readings.of_subjects().iter().filter(|reading| reading.is_accepted()).count();
        progress::INPUTS.fetch_add(1, Relaxed);
        progress::COMPARED.fetch_add(usize::from(acceptances > 1), Relaxed);
        let is_kept = self.novelty.is_worth_keeping(&self.oracle, &examination, &features);
        if is_kept && let Some(spool) = &self.spool {
            progress::KEPT.fetch_add(1, Relaxed);
            spool.keep(self.op, data, &self.oracle, &mut self.novelty)?;
        }
        if cfg!(debug_assertions) {
            self.keep_panics(&request, &examination.readings)?;
        }
        Ok(is_kept)
    }

    /// Triage runs without debug assertions, so a panic that needs them is minimized here.
    fn keep_panics(&mut self, request: &Request<'_>, readings: &Readings) -> io::Result<()> {
        let Some(spool) = &self.spool else { return Ok(()) };
        for (id, parser) in self.oracle.parsers() {
            let Some(site) = readings[id].panic_site() else { continue };
            if !self.panic_sites.insert((id, site.to_owned())) {
                continue;
            }
            let read = |case: &Case| ask(parser, &case.request(Purpose::Search));
            let minimal = minimize(request.to_case(), |candidate| read(candidate).panic_site() == Some(site));
            let message = read(&minimal).message().unwrap_or_default().into();
            let panic = DebugPanic {
                parser: parser.name().to_owned(),
                message,
                input: Bytes(minimal.to_fuzz_input()),
            };
            spool.keep_debug_panic(self.op, &panic)?;
        }
        Ok(())
    }
}
