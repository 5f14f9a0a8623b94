//! Commands that urldiff runs itself, or that only its developers need. They may change.

use std::ffi::{CString, OsString};

use anyhow::Result;

use crate::cli::exit::{Exit, bad_input};
use crate::cli::session::Session;
use crate::files::{self, Durability};
use crate::model::Op;
use crate::parsers::{references, worker};
use crate::provision::offline;
use crate::report::manual;
use crate::servers::{self, ServerKind};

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
        denied: Option<String>,
    },
    /// Become a command that can open no socket
    #[command(hide = true)]
    Offline {
        #[arg(required = true, last = true)]
        command: Vec<OsString>,
    },
    /// Be a search process
    #[command(hide = true)]
    Search { op: Op, libfuzzer_arguments: Vec<OsString> },
    /// Write the generated pages of docs/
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
                    .find(|linked| linked.name() == parser);
                let found =
                    found.ok_or_else(|| bad_input(format!("no linked parser is named {parser:?}")))?;
                worker::serve(&*found, found.version())?;
            }
            Self::Server { kind, own_rules, denied } => servers::serve(kind, &own_rules, denied.as_deref())?,
            Self::Offline { command } => offline::exec(&command)?,
            Self::Search { op, libfuzzer_arguments } => {
                let words = [OsString::from("urldiff")].into_iter().chain(libfuzzer_arguments);
                let arguments =
                    words.map(|word| CString::new(word.into_encoded_bytes())).collect::<Result<_, _>>()?;
                crate::__target::start(op, (session.linked)(), None);
                (session.libfuzzer)(arguments);
            }
            Self::Docs => {
                let deviations =
                    manual::deviations_page(&super::entries(&session.catalog()?), &session.subjects());
                let docs = session.folder.0.join("docs");
                files::create_folder(&docs)?;
                for (name, page) in [("causes.md", manual::causes_page()), ("deviations.md", deviations)] {
                    files::write_whole(&docs.join(name), page.as_bytes(), Durability::Cached)?;
                }
            }
        }
        Ok(Exit::NothingNew)
    }
}
