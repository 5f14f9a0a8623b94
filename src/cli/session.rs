//! What the commands share: the folder, its catalog and the chosen parsers.

use std::cell::Cell;
use std::ffi::CString;

use anyhow::{Result, bail};

use super::common_options::Common;
use super::completeness;
use super::config::Config;
use super::exit::{Exit, bad_input};
use super::output::remark;
use super::parser_choice::{Choice, Linked, start};
use crate::catalog::{Catalog, Record};
use crate::model::Op;
use crate::model::{Folder, files};
use crate::oracle::Oracle;
use crate::parsers::Parser;
use crate::parsers::worker::Worker;
use crate::report::{Contents, Entry, html};

/// Runs libFuzzer with a command line.
pub type LibFuzzer = fn(Vec<CString>) -> !;

#[derive(Clone)]
pub(super) struct Session {
    pub folder: Folder,
    pub linked: Linked,
    pub libfuzzer: LibFuzzer,
    pub choice: Choice,
    pub config: Config,
    pub common: Common,
    met_unreadable_file: Cell<bool>,
}

impl Session {
    pub(super) fn new(common: &Common, linked: Linked, libfuzzer: LibFuzzer) -> Result<Self> {
        Self::with(common, Config::read()?, linked, libfuzzer)
    }

    pub(super) fn with(
        common: &Common,
        config: Config,
        linked: Linked,
        libfuzzer: LibFuzzer,
    ) -> Result<Self> {
        Ok(Self {
            choice: Choice::new(common, &config, linked)?,
            folder: Folder(common.dir.clone().or(config.dir.clone()).unwrap_or_else(|| ".".into())),
            linked,
            libfuzzer,
            config,
            common: common.clone(),
            met_unreadable_file: Cell::new(false),
        })
    }

    /// For the commands that keep a project's gate: see [`Choice::narrow_to_project`].
    pub(super) fn of_project(&self) -> Self {
        let mut session = self.clone();
        session.choice.narrow_to_project();
        session
    }

    /// A command does its job with the readable part of a catalog, but does not then report success.
    pub(super) fn run(&self, command: impl FnOnce(&Self) -> Result<Exit>) -> Result<Exit> {
        let exit = command(self)?;
        Ok(if self.met_unreadable_file.get() { exit.max(Exit::BadInput) } else { exit })
    }

    pub(super) fn catalog(&self) -> Result<Catalog> {
        self.catalog_in(&self.folder)
    }

    pub(super) fn catalog_in(&self, folder: &Folder) -> Result<Catalog> {
        let catalog = Catalog::open(folder).map_err(bad_input)?;
        for (path, problem) in &catalog.unreadable {
            remark(format_args!("error: {} is left as it is, unread: {problem}", path.display()));
            self.met_unreadable_file.set(true);
        }
        Ok(catalog)
    }

    /// For a command that would pass in a mistyped folder.
    pub(super) fn check_folder(&self) -> Result<()> {
        if !self.folder.0.is_dir() {
            return Err(bad_input(format!("there is no folder {}", self.folder.0.display())));
        }
        Ok(())
    }

    pub(super) fn existing_catalog(&self) -> Result<Catalog> {
        self.check_folder()?;
        self.catalog()
    }

    /// The catalog, after making sure that results can be saved.
    pub(super) fn writable_catalog(&self) -> Result<Catalog> {
        self.folder.create_work().map_err(bad_input)?;
        files::create_folder(&self.folder.reports()).map_err(bad_input)?;
        for folder in [self.folder.spools(), self.folder.reports()] {
            tempfile::tempfile_in(&folder)
                .map_err(|error| bad_input(files::naming("write in", &folder, &error)))?;
        }
        let catalog = self.catalog()?;
        catalog.remove_leftovers()?;
        Ok(catalog)
    }

    /// Names each parser that was asked for and has none of these operations. A list of parsers may serve many
    /// commands, but a `--worker` is what this one was to test. Fails if no subject is left.
    pub(super) fn check_idle_parsers(&self, oracle: &Oracle, ops: &[Op]) -> Result<()> {
        let names = ops.iter().map(|op| op.name()).collect::<Vec<_>>().join(" or ");
        let is_idle = |parser: &&dyn Parser| !ops.iter().any(|op| parser.supports(op.primitive()));
        let idle: Vec<_> = oracle.subjects().map(|id| oracle.parser(id)).filter(is_idle).collect();
        for name in idle.iter().map(|parser| parser.name()).filter(|name| self.choice.names(name)) {
            let text = format!("{name} takes no part, as it cannot do {names}");
            if idle.len() == oracle.subjects().count() {
                return Err(bad_input(text));
            } else if self.choice.is_given(name) {
                completeness::gap(text);
            } else {
                remark(format_args!("warning: {text}"));
            }
        }
        Ok(())
    }

    /// Writes the HTML report of the whole catalog, and says where.
    pub(super) fn write_page(&self, oracle: &Oracle) -> Result<()> {
        let (catalog, path) = (Catalog::open(&self.folder)?, self.folder.work().join("report.html"));
        let page = html::render(&Contents::of(&catalog, Entry::all_of(&catalog)), oracle)?;
        files::write_whole(&path, page.as_bytes(), files::Durability::Cached)?;
        remark(format_args!("The report is {}", std::path::absolute(path)?.display()));
        Ok(())
    }

    /// The linked parsers that take part, in this process.
    pub(super) fn subjects(&self) -> Vec<Box<dyn Parser>> {
        (self.linked)().into_iter().filter(|parser| self.choice.includes(parser.name())).collect()
    }

    /// An oracle whose subjects each run in a process of their own, so that it outlives any abort or hang.
    pub(super) fn oracle(&self) -> Result<Oracle> {
        Ok(oracle_of(start::chosen(&self.choice)?))
    }
}

pub(super) fn oracle_of(workers: Vec<Worker>) -> Oracle {
    Oracle::new(workers.into_iter().map(|worker| Box::new(worker) as Box<dyn Parser>).collect())
}

/// Fails if a parser has stopped answering.
pub(super) fn ensure_answering(oracle: &Oracle) -> Result<()> {
    match oracle.failure() {
        Some(problem) => bail!(problem),
        None => Ok(()),
    }
}

/// The record with this id. The error names those that come close.
pub(super) fn record<'a>(catalog: &'a Catalog, id: &str) -> Result<&'a Record> {
    catalog.get(id).ok_or_else(|| {
        let ids = catalog.records().map(|record| record.finding.id.as_str());
        let close: Vec<&str> = ids.filter(|known| known.contains(id)).take(20).collect();
        bad_input(if catalog.is_unreadable(id) {
            format!("the file of {id} must be mended or deleted first")
        } else if close.is_empty() {
            format!("the catalog has no finding {id:?}; `urldiff list --all` shows those that it has")
        } else {
            format!("the catalog has no finding {id:?}; these come close:\n  {}", close.join("\n  "))
        })
    })
}
