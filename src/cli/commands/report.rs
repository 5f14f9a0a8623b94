//! `urldiff report`

use std::path::{Component, Path, PathBuf};

use anyhow::Result;

use crate::cli::exit::Exit;
use crate::cli::finding_filter::Filter;
use crate::cli::output::deliver;
use crate::cli::session::{self, Session};
use crate::report::Entry;
use crate::report::{Contents, html, json, junit, markdown_summary, sarif};
use crate::strict::percent::{EncodeSet, encode};

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// One page that works offline
    Html,
    /// For a job summary or a comment
    Markdown,
    /// One document with every finding
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// A test for each finding, which fails if it is new
    Junit,
}

#[derive(clap::Args)]
pub(in crate::cli) struct Report {
    /// What to write
    #[arg(long, default_value = "markdown")]
    format: Format,
    /// Write to this file [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    filter: Filter,
}

impl Report {
    pub(super) fn run(self, session: &Session) -> Result<Exit> {
        let catalog = session.existing_catalog()?;
        let view = Contents::of(&catalog, self.filter.apply(&session.choice, Entry::all_of(&catalog))?);
        let text = match self.format {
            Format::Html => {
                let oracle = session.oracle()?;
                let page = html::render(&view, &oracle)?;
                session::ensure_answering(&oracle).map(|()| page)?
            }
            Format::Markdown => markdown_summary::render(&view),
            Format::Json => json::report(&view),
            Format::Sarif => sarif::render(&view, &uri_of(&session.folder.0)),
            Format::Junit => junit::render(&view)?,
        };
        deliver(self.out.as_deref(), &text)?;
        Ok(Exit::NothingNew)
    }
}

/// Code scanning wants places inside the checkout, which is taken to be the current folder. A folder
/// outside it stands for its root.
fn uri_of(folder: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    let parts =
        folder.strip_prefix(here).unwrap_or(folder).components().filter(|part| *part != Component::CurDir);
    let segment = |part| match part {
        Component::Normal(name) => {
            Some(format!("{}/", encode(name.as_encoded_bytes(), EncodeSet::Component)))
        }
        _ => None,
    };
    parts.map(segment).collect::<Option<String>>().unwrap_or_default()
}
