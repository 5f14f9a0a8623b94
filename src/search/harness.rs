//! The hot path: run the parsers on one input, and keep it if it shows something new.

use std::io;
use std::sync::atomic::Ordering::Relaxed;

use rustc_hash::FxHashSet;

use super::novelty::Novelty;
use super::spool::{DebugPanic, Spool};
use super::{feedback, progress};
use crate::anatomy;
use crate::minimize::minimize;
use crate::model::bytes::Bytes;
use crate::model::{Case, Op, Purpose, Reading, Request};
use crate::oracle::{FIRST_SUBJECT, Oracle};
use crate::parsers::guard;

pub(crate) struct Harness {
    op: Op,
    pub oracle: Oracle,
    /// `None` if nothing is to be written.
    spool: Option<Spool>,
    pub gives_feedback: bool,
    novelty: Novelty,
    /// Inputs that ended an earlier process of this run. They are in the spool already.
    deadly: FxHashSet<Vec<u8>>,
    panic_sites: FxHashSet<(usize, String)>,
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
        let features = anatomy::features(self.op, request.input);
        if self.gives_feedback {
            feedback::record(&examination, &features);
        }
        let acceptances =
            examination.readings[FIRST_SUBJECT..].iter().filter(|reading| reading.is_accepted()).count();
        progress::INPUTS.fetch_add(1, Relaxed);
        progress::COMPARED.fetch_add(usize::from(acceptances > 1), Relaxed);
        let is_kept = self.novelty.is_worth_keeping(&self.oracle, &examination, &features);
        if let Some(spool) = self.spool.as_ref().filter(|_| is_kept) {
            progress::KEPT.fetch_add(1, Relaxed);
            spool.keep(self.op, data)?;
            spool.mark_capped(&self.oracle, &mut self.novelty)?;
        }
        if cfg!(debug_assertions) {
            self.keep_panics(&request, &examination.readings)?;
        }
        Ok(is_kept)
    }

    /// Triage runs without debug assertions, so a panic that needs them is minimized here.
    fn keep_panics(&mut self, request: &Request<'_>, readings: &[Reading]) -> io::Result<()> {
        let Some(spool) = &self.spool else { return Ok(()) };
        for (index, reading) in readings.iter().enumerate() {
            let Some(site) =
                reading.panic_site().filter(|&site| self.panic_sites.insert((index, site.to_owned())))
            else {
                continue;
            };
            let parser = self.oracle.parser(index);
            let read = |case: &Case| guard::read(parser, &case.request(Purpose::Search));
            let minimal = minimize(request.to_case(), |candidate| read(candidate).panic_site() == Some(site));
            let message = read(&minimal).message.unwrap_or_default().into();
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
