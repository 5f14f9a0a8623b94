//! Commands that urldiff runs itself, or that only its developers need. They may change.

use std::ffi::{CString, OsString};

use anyhow::Result;

use crate::audit::{Goal, Policy, Program, Settings};
use crate::cli::audit_stages::GUARD;
use crate::cli::exit::{Exit, bad_input};
use crate::cli::session::Session;
use crate::model::files::{self, Durability};
use crate::model::json::json_line;
use crate::model::{Folder, Op};
use crate::parsers::launch::no_sockets;
use crate::parsers::servers::{self, ServerKind};
use crate::parsers::{references, worker};
use crate::report::Entry;
use crate::report::generated_docs;

#[derive(clap::Subcommand)]
pub(in crate::cli) enum Internal {
    /// Be a worker for one linked parser
    #[command(hide = true)]
    Serve { parser: String },
    /// Be a worker for one server
    #[command(hide = true)]
    Server {
        kind: ServerKind,
        #[arg(allow_hyphen_values = true)]
        own_rules: String,
        site: String,
        denied: Option<String>,
    },
    /// Become a command that can open no socket
    #[command(hide = true)]
    Offline {
        refusal: no_sockets::Refusal,
        #[arg(required = true, last = true)]
        command: Vec<OsString>,
    },
    /// Be a search process
    #[command(hide = true)]
    Search { op: Op, libfuzzer_arguments: Vec<OsString> },
    /// Write the generated pages of docs/, and have the next build take in the catalogs as its baseline
    #[command(hide = true)]
    Docs,
}

impl Internal {
    pub(super) fn run(self, session: &Session) -> Result<Exit> {
        match self {
            Self::Serve { parser } => {
                let found = (session.linked)()
                    .into_iter()
                    .chain(references::all())
                    .chain([Box::new(all_guards()) as _])
                    .find(|linked| linked.name() == parser);
                let found =
                    found.ok_or_else(|| bad_input(format!("no linked parser is named {parser:?}")))?;
                worker::serve(&*found, found.version())?;
            }
            Self::Server { kind, own_rules, site, denied } => {
                servers::serve(kind, &own_rules, &site, denied.as_deref())?
            }
            Self::Offline { refusal, command } => no_sockets::exec(&command, refusal)?,
            Self::Search { op, libfuzzer_arguments } => {
                let words = [OsString::from("urldiff")].into_iter().chain(libfuzzer_arguments);
                let arguments =
                    words.map(|word| CString::new(word.into_encoded_bytes())).collect::<Result<_, _>>()?;
                crate::__target::start(op, (session.linked)(), None);
                (session.libfuzzer)(arguments);
            }
            Self::Docs => {
                let deviations =
                    generated_docs::deviations_page(&Entry::all_of(&session.catalog()?), &session.subjects());
                let docs = session.folder.0.join("docs");
                files::create_folder(&docs)?;
                for (name, page) in
                    [("causes.md", generated_docs::causes_page()), ("deviations.md", deviations)]
                {
                    files::write_whole(&docs.join(name), page.as_bytes(), Durability::Cached)?;
                }
                write_baseline_checksum(session)?;
            }
        }
        Ok(Exit::NothingNew)
    }
}

/// Each guard gets the input, with its policy's usual settings.
fn all_guards() -> Program {
    let goals = Policy::ALL
        .iter()
        .map(|&policy| Goal::new(policy, Settings::default()).expect("the usual settings are valid"));
    let guards: Vec<_> = goals.map(|goal| goal.guard()).collect();
    Program::validator(GUARD, move |input| (guards.iter().filter(|guard| guard(input)).count() > 0).into())
}

/// `build.rs` watches this one file instead of the catalogs. It is left alone if it is right, as cargo goes by times.
fn write_baseline_checksum(session: &Session) -> Result<()> {
    let mut checksum = sha1_smol::Sha1::new();
    for folder in
        [".", "workers/baseline", "workers/baseline-current"].map(|name| Folder(session.folder.0.join(name)))
    {
        session
            .catalog_in(&folder)?
            .records()
            .for_each(|record| checksum.update(json_line(record).as_bytes()));
    }
    let (folder, line) = (session.folder.0.join("src/catalog"), format!("{}\n", checksum.digest()));
    let path = folder.join("baseline.sha1");
    if !std::fs::read(&path).is_ok_and(|stored| stored == line.as_bytes()) {
        files::create_folder(&folder)?;
        files::write_whole(&path, line.as_bytes(), Durability::Cached)?;
    }
    Ok(())
}
