//! `urldiff minimize`

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;

use crate::cli::argument_values::InputOptions;
use crate::cli::exit::{Exit, bad_input};
use crate::cli::output::print;
use crate::cli::session::{self, Session};
use crate::model::json::json_line;
use crate::model::{Case, files};
use crate::report::terminal::{self, Cell};
use crate::report::{Entry, faults, json, list};
use crate::triage::Triage;

#[derive(clap::Args)]
pub(in crate::cli) struct Minimize {
    /// The URL or reference
    #[arg(required_unless_present = "file")]
    input: Option<OsString>,
    /// Take the input from this file, byte for byte
    #[arg(long, value_name = "PATH", conflicts_with_all = ["input", "hex"])]
    file: Option<PathBuf>,
    #[command(flatten)]
    options: InputOptions,
    /// Write one finding a line, as `list --json` does
    #[arg(long)]
    json: bool,
}

impl Minimize {
    pub(super) fn run(self, session: &Session) -> Result<Exit> {
        let case = match (&self.input, &self.file) {
            (Some(input), _) => self.options.case(input)?,
            (None, path) => {
                let path = path.as_deref().expect("clap asks for one of them");
                let input = files::read_regular(path, Case::MAX_LENGTH);
                self.options
                    .case_of(input.map_err(|error| bad_input(files::naming("read", path, &error)))?)?
            }
        };
        let (catalog, oracle) = (session.catalog()?, session.oracle()?);
        let mut triage = Triage::new(&oracle, catalog.earlier_findings());
        triage.add(&case);
        session::ensure_answering(&oracle)?;
        let mut entries: Vec<Entry<'_>> =
            triage.found().values().map(|finding| Entry::seen(&catalog, finding)).collect();
        entries.sort_by_key(faults::order);
        let row = |entry: &Entry<'_>| {
            vec![
                Cell::plain(&entry.finding.id),
                Cell::plain(list::witness(&entry.finding.witness, usize::MAX)),
            ]
        };
        print(&match (self.json, entries.is_empty()) {
            (true, _) => entries.iter().map(|&entry| json_line(&json::finding(entry)) + "\n").collect(),
            (false, true) => "No difference, so nothing to minimize.\n".to_owned(),
            (false, false) => terminal::table(&entries.iter().map(row).collect::<Vec<_>>()),
        })?;
        Ok(Exit::found_if(entries.iter().any(Entry::is_new)))
    }
}
