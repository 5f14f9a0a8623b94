//! `urldiff parsers`

use anyhow::Result;
use serde_json::{Value, json};

use crate::cli::exit::Exit;
use crate::cli::output::{print, remark};
use crate::cli::parser_choice::Kind;
use crate::cli::parser_choice::start;
use crate::cli::session::Session;
use crate::model::json::json_line;
use crate::model::{Op, safe_text};
use crate::oracle::{Oracle, ParserId};
use crate::parsers::launch::bundled_workers;
use crate::parsers::{Parser, Standard};
use crate::report::terminal::{self, Cell, DIM, MARKED};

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
        let (choice, oracle) = (&session.choice, Oracle::new(session.subjects()));
        let kind = |id: ParserId| if id.is_reference() { Kind::Reference } else { Kind::Linked };
        let mut all: Vec<Described> =
            oracle.parsers().map(|(id, parser)| running(parser, kind(id))).collect();
        let workers: Vec<&str> =
            choice.known().filter(|name| choice.includes(name) && oracle.find(name).is_none()).collect();
        for (name, started) in workers.iter().zip(start::each(choice, &workers)) {
            all.push(match started {
                Ok(worker) => running(&worker, choice.kind(name)?),
                Err(error) => missing(session, name, choice.kind(name)?, &error),
            });
        }
        let (rows, values): (Vec<_>, Vec<_>) = all.into_iter().unzip();
        if self.json {
            print(&values.iter().map(|value| json_line(value) + "\n").collect::<String>())?;
        } else {
            let heading = terminal::heading(["PARSER", "VERSION", "STANDARD", "KIND", "OPERATIONS"]);
            print(&terminal::table(&[heading].into_iter().chain(rows).collect::<Vec<_>>()))?;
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
        [&safe_text::prose(name), version, standard, kind.name(), &ops.join(", ")].map(Cell::plain).into(),
        json!({"name": name, "version": version, "standard": standard, "kind": kind, "ops": ops, "available": true}),
    )
}

fn missing(session: &Session, name: &str, kind: Kind, error: &anyhow::Error) -> Described {
    let standard = bundled_workers::named(name)
        .map(|bundled| bundled.standard)
        .or((kind == Kind::Server).then_some(Standard::RequestTarget))
        .map(Standard::name);
    let (what, install) = start::requirement(&session.choice, name).unzip();
    let error = error.to_string();
    let note = match (&what, &install) {
        (Some(what), Some(install)) => format!("needs {what}: {install}"),
        _ => error.lines().next().unwrap_or_default().to_owned(),
    };
    let [name_cell, standard_cell, kind_cell] =
        [&safe_text::prose(name), standard.unwrap_or_default(), kind.name()].map(Cell::plain);
    (
        vec![
            name_cell,
            Cell::styled("missing", MARKED),
            standard_cell,
            kind_cell,
            Cell::styled(safe_text::prose(&note), DIM),
        ],
        json!({
            "name": name, "version": null, "standard": standard, "kind": kind, "ops": [],
            "available": false, "missing": what, "install": install, "error": error,
        }),
    )
}
