//! `urldiff show`

use anyhow::Result;

use crate::catalog::{self, Catalog, Record};
use crate::cli::exit::{Exit, bad_input};
use crate::cli::output::{print, remark};
use crate::cli::parser_choice::start;
use crate::cli::session::{self, Session};
use crate::model::Purpose;
use crate::parsers::Parser;
use crate::parsers::worker::Worker;
use crate::report::{Entry, bug_report, comparison, faults, growth, show_finding};
use crate::triage::{Finding, Triage, Verdict, suspect_lines};

#[derive(clap::Args)]
pub(in crate::cli) struct Show {
    /// The id of a finding; or a fault or a cause, for the worst finding that has it
    id: String,
    /// Print a report for the tracker of the parser at fault. Nothing is sent
    #[arg(long)]
    issue: bool,
}

impl Show {
    pub(super) fn run(self, session: &Session) -> Result<Exit> {
        let catalog = session.catalog()?;
        let record = find(&catalog, &self.id)?;
        let (found, entry) =
            (&record.finding, Entry { finding: &record.finding, status: catalog.status(record) });
        if found.audit.is_some() {
            if self.issue {
                return Err(bad_input(
                    "a bypass is no fault of one parser, so it has no report for a tracker",
                ));
            }
            print(&show_finding::render(entry, catalog.acceptance(found), &[], "", None, None))?;
            return Ok(Exit::NothingNew);
        }
        if self.issue && found.verdict == Verdict::Changed {
            return Err(bad_input("a changed answer need not be wrong, so it has no report for a tracker"));
        }
        let worker = found.at_fault.as_deref().and_then(|name| session.choice.worker_option(name));
        let fault = found.fault();
        let others: Vec<&str> =
            catalog.of_fault(&fault).map(|it| &it.finding.id[..]).filter(|&id| id != found.id).collect();
        if let Some(slow) = &found.growth {
            let page =
                show_finding::render(entry, catalog.acceptance(found), &others, "", None, worker.as_deref());
            print(&if self.issue { growth::bug_report(found, slow) } else { page })?;
            return Ok(Exit::NothingNew);
        }
        let workers = start::chosen(&session.choice)?;
        let tracer =
            workers.iter().find(|it| Some(it.name()) == found.at_fault.as_deref()).and_then(Worker::tracer);
        let oracle = session::oracle_of(workers);
        let case = found.effect.witness.to_case(found.op);
        let text = if self.issue {
            let name = found
                .at_fault
                .as_deref()
                .ok_or_else(|| bad_input("no parser is at fault in this finding: the standards differ"))?;
            let id = oracle.find(name).ok_or_else(|| {
                bad_input(format!("the parser {name} does not take part, so its version is not known; name it with --parsers or --worker"))
            })?;
            // The readable witness shows the fault alone, and the version named must still show it.
            let readable = Finding { witness: found.effect.witness.clone(), ..found.clone() };
            let mut triage = Triage::new(&oracle, [(found.id.clone(), readable.clone())].into());
            triage.add(&readable.witness.to_case(found.op));
            let today =
                triage.found().get(&found.id).or(Some(found).filter(|found| found.needs_debug_assertions()));
            let version = oracle.parser(id).version();
            let today =
                today.ok_or_else(|| bad_input(format!("{name} {version} no longer shows this finding")))?;
            let function = session.choice.function(name)?.map(|function| function.call);
            bug_report::render(today, &found.witness, version, worker.as_deref(), function.as_ref())
        } else {
            let examination = oracle.examine(&case.request(Purpose::Display));
            if let Some(name) = found.at_fault.as_deref().filter(|name| oracle.find(name).is_none()) {
                remark(format_args!(
                    "note: {name} is not in the table, as a catalog starts no worker; name it with --parsers or --worker"
                ));
            }
            let suspects = tracer.filter(|_| found.is_unexplained()).and_then(|mut tracer| {
                let subject = oracle.find(&tracer.launch.name)?;
                suspect_lines::find(&oracle, subject, &mut tracer, &found.witness.to_case(found.op))
            });
            show_finding::render(
                entry,
                catalog.acceptance(found),
                &others,
                &comparison::render(&oracle, &case, &examination),
                suspects.as_ref(),
                worker.as_deref(),
            )
        };
        session::ensure_answering(&oracle)?;
        print(&text)?;
        Ok(Exit::NothingNew)
    }
}

/// What the folder lacks is looked for in the built-in baseline.
fn find<'a>(catalog: &'a Catalog, name: &str) -> Result<&'a Record> {
    let known = || catalog.records().chain(catalog::built_in().map(|record| record as &Record));
    let of_cause = known()
        .filter(|record| record.finding.cause.as_deref() == Some(name) || record.finding.fault() == name);
    let worst = of_cause.min_by_key(|record| {
        (
            record.finding.fault() != name,
            catalog.get(&record.finding.id).is_none(),
            faults::order(&Entry { finding: &record.finding, status: catalog.status(record) }),
        )
    });
    let exact = known().find(|record| record.finding.id == name).filter(|_| !catalog.is_unreadable(name));
    exact.or(worst).map_or_else(|| session::record(catalog, name), Ok)
}
