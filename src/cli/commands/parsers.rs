//! `urldiff parsers`

use anyhow::Result;
use serde_json::{Value, json};

use crate::cli::exit::{Exit, print, remark};
use crate::cli::roster::Kind;
use crate::cli::session::Session;
use crate::model::bytes::json_line;
use crate::model::{Op, text};
use crate::oracle::{FIRST_SUBJECT, Oracle};
use crate::parsers::{Parser, Standard};
use crate::provision::bundled;
use crate::report::table::{self, Cell, DIM, MARKED};

#[derive(clap::Args)]
pub(in crate::cli) struct Parsers {
    /// Write one line of JSON for each parser
    #[arg(long)]
    json: bool,
}

type Described = (Vec<Cell>, Value);

impl Parsers {
    /// Starts each worker, so the versions are those that a run would test.
    pub(super) fn run(self, session: &Session) -> Result<Exit> {
        let (roster, oracle) = (&session.roster, Oracle::new(session.subjects()));
        let kind = |index| if index < FIRST_SUBJECT { Kind::Reference } else { Kind::Linked };
        let mut all: Vec<Described> =
            oracle.parsers().map(|(index, parser)| running(parser, kind(index))).collect();
        let workers: Vec<&str> =
            roster.known().filter(|name| roster.includes(name) && oracle.index_of(name).is_none()).collect();
        for (name, started) in workers.iter().zip(roster.start_each(&workers)) {
            all.push(match started {
                Ok(worker) => running(&worker, roster.kind(name)?),
                Err(error) => missing(session, name, roster.kind(name)?, &error),
            });
        }
        let (rows, values): (Vec<_>, Vec<_>) = all.into_iter().unzip();
        if self.json {
            print(&values.iter().map(|value| json_line(value) + "\n").collect::<String>())?;
        } else {
            let heading = table::heading(["PARSER", "VERSION", "STANDARD", "KIND", "OPERATIONS"]);
            print(&table::render(&[heading].into_iter().chain(rows).collect::<Vec<_>>()))?;
            remark(
                "--parsers makes a bundled worker, a client or a server take part. `all` takes the bundled workers.",
            );
        }
        Ok(Exit::NothingNew)
    }
}

fn running(parser: &dyn Parser, kind: Kind) -> Described {
    let (name, version, standard) = (parser.name(), parser.version(), parser.standard().name());
    let ops: Vec<&str> =
        Op::ALL.iter().filter(|&&op| parser.supports(op.primitive())).map(|op| op.name()).collect();
    (
        [&text::prose(name), version, standard, kind.name(), &ops.join(", ")].map(Cell::plain).into(),
        json!({"name": name, "version": version, "standard": standard, "kind": kind, "ops": ops, "available": true}),
    )
}

fn missing(session: &Session, name: &str, kind: Kind, error: &anyhow::Error) -> Described {
    let standard = bundled::named(name)
        .map(|bundled| bundled.standard())
        .or((kind == Kind::Server).then_some(Standard::RequestTarget))
        .map(Standard::name);
    let (what, install) = session.roster.requirement(name).unzip();
    let error = error.to_string();
    let note = match (&what, &install) {
        (Some(what), Some(install)) => format!("needs {what}: {install}"),
        _ => error.lines().next().unwrap_or_default().to_owned(),
    };
    let [name_cell, standard_cell, kind_cell] =
        [&text::prose(name), standard.unwrap_or_default(), kind.name()].map(Cell::plain);
    (
        vec![
            name_cell,
            Cell::styled("missing", MARKED),
            standard_cell,
            kind_cell,
            Cell::styled(text::prose(&note), DIM),
        ],
        json!({
            "name": name, "version": null, "standard": standard, "kind": kind, "ops": [],
            "available": false, "missing": what, "install": install, "error": error,
        }),
    )
}
