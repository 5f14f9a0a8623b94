//! `urldiff compare`

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::io::{self, BufRead, Read};
use std::time::Duration;

use anyhow::Result;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use crate::catalog::Catalog;
use crate::cli::argument_values::{self, InputOptions};
use crate::cli::completeness;
use crate::cli::exit::Exit;
use crate::cli::output::{print, remark, stream};
use crate::cli::session::{self, Session};
use crate::model::json::{Bytes, json_line};
use crate::model::{Case, Op};
use crate::oracle::Oracle;
use crate::report::terminal::{self, Cell};
use crate::report::{self, Entry, comparison};
use crate::triage::{Sighting, Triage, effect_text};

/// Room for an input and a base of the greatest length, with every byte as a JSON escape.
const MAX_LINE: usize = 16 * Case::MAX_LENGTH;

const TIME_FOR_HANGS: Duration = Duration::from_secs(3);

#[derive(clap::Args)]
pub(in crate::cli) struct Compare {
    /// The URL or reference
    #[arg(required_unless_present = "batch")]
    input: Option<OsString>,
    #[command(flatten)]
    options: InputOptions,
    /// Write the comparison as one line of JSON
    #[arg(long)]
    json: bool,
    /// Read {"input": ..., "base": ...} lines from standard input, and write one comparison a line
    #[arg(long, conflicts_with_all = ["input", "base", "hex"])]
    batch: bool,
}

struct Comparer<'a> {
    oracle: &'a Oracle,
    catalog: &'a Catalog,
    triage: Triage<'a>,
}

impl Compare {
    pub(super) fn run(self, session: &Session) -> Result<Exit> {
        let case = self.input.as_ref().map(|input| self.options.case(input)).transpose()?;
        let (catalog, oracle) = (session.catalog()?, session.oracle()?);
        // The others are still compared, and the status says that this one was not.
        if let Some(Err(idle)) = case.as_ref().map(|case| session.check_idle_parsers(&oracle, &[case.op])) {
            completeness::gap(idle);
        }
        let triage = Triage::new(&oracle, catalog.earlier_findings());
        let mut comparer = Comparer { oracle: &oracle, catalog: &catalog, triage };
        match case {
            None => comparer.batch(self.options.op),
            Some(case) if self.json => comparer.json(&case),
            Some(case) => comparer.table(&case),
        }
    }
}

impl Comparer<'_> {
    fn table(&mut self, case: &Case) -> Result<Exit> {
        self.triage.limit_time_for_hangs(TIME_FOR_HANGS);
        let (examination, mut sightings) = self.triage.add(case);
        session::ensure_answering(self.oracle)?;
        sightings.sort_by_key(|sighting| {
            (sighting.observation.cause().is_some(), std::cmp::Reverse(sighting.observation.severity))
        });
        let row = |sighting: &Sighting| {
            let story = effect_text::tell(self.oracle, case.op, &sighting.observation, &examination);
            vec![Cell::severity(sighting.observation.severity), Cell::plain(&sighting.id), Cell::plain(story)]
        };
        let rows: Vec<_> = [terminal::heading(["EFFECT", "FINDING", "ON THIS INPUT"])]
            .into_iter()
            .chain(sightings.iter().map(row))
            .collect();
        let findings = match (sightings.is_empty(), case.op) {
            (true, Op::Roundtrip) => {
                "Every output reads back. Any marked cell is a difference of `parse`.\n".to_owned()
            }
            (true, Op::Set | Op::Relative) => {
                "No fault. This operation is judged where a URL is valid, and the parser reads it rightly.\n"
                    .to_owned()
            }
            (true, _) => "No difference.\n".to_owned(),
            (false, _) => terminal::table(&rows),
        };
        let readings = comparison::render(self.oracle, case, &examination);
        print(&format!("{}\n{readings}\n{findings}", comparison::heading(case)))?;
        Ok(Exit::found_if(!sightings.is_empty()))
    }

    fn json(&mut self, case: &Case) -> Result<Exit> {
        self.triage.limit_time_for_hangs(TIME_FOR_HANGS);
        let (examination, sightings) = self.triage.add(case);
        session::ensure_answering(self.oracle)?;
        let findings: Vec<Value> = sightings
            .iter()
            .map(|sighting| {
                let finding = &self.triage.found()[&sighting.id];
                let mut value = report::json::finding(Entry::seen(self.catalog, finding));
                value["severity_here"] = json!(sighting.observation.severity);
                value
            })
            .collect();
        stream(&(json_line(&report::json::comparison(self.oracle, case, &examination, findings)) + "\n"))?;
        Ok(Exit::found_if(!sightings.is_empty()))
    }

    /// A bad line gets an error line in its place, so that the output stays in step with the input.
    fn batch(&mut self, op: Option<Op>) -> Result<Exit> {
        let mut exit = Exit::NothingNew;
        let mut input = io::stdin().lock();
        let (mut line, mut ignored) = (Vec::new(), BTreeSet::new());
        for number in 1_usize.. {
            line.clear();
            if input.by_ref().take(MAX_LINE as u64).read_until(b'\n', &mut line)? == 0 {
                break;
            }
            let case = if line.len() == MAX_LINE && !line.ends_with(b"\n") {
                input.skip_until(b'\n')?;
                Err(format!("a line may have at most {MAX_LINE} bytes"))
            } else {
                let Some(case) = batch_case(op, &line, &mut ignored).transpose() else { continue };
                case
            };
            exit = exit.max(match case {
                Ok(case) => self.json(&case)?,
                Err(problem) => {
                    remark(format_args!("error: line {number}: {problem}"));
                    stream(&(json_line(&json!({"line": number, "error": problem})) + "\n"))?;
                    Exit::BadInput
                }
            });
        }
        Ok(exit)
    }
}

/// `None` for a blank line.
fn batch_case(op: Option<Op>, line: &[u8], ignored: &mut BTreeSet<String>) -> Result<Option<Case>, String> {
    #[derive(Deserialize)]
    struct Line {
        input: Bytes,
        base: Option<Bytes>,
        #[serde(flatten)]
        others: BTreeMap<String, IgnoredAny>,
    }
    if line.starts_with(b"\xFF\xFE") || line.starts_with(b"\xFE\xFF") {
        return Err("the input is UTF-16; save it as UTF-8".to_owned());
    }
    match line.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(line).trim_ascii() {
        [] => Ok(None),
        line @ [b'{', ..] => {
            // serde_json counts lines from the start of what it was given.
            let located =
                |error: serde_json::Error| error.to_string().replace(" at line 1 column ", " at column ");
            let Line { input, base, others } = serde_json::from_slice(line).map_err(located)?;
            // Other keys are welcome, but one of them may be a mistyped `base`.
            for key in others.into_keys() {
                if ignored.len() < 20 && ignored.insert(key.clone()) {
                    remark(format_args!(
                        "warning: the key {key:?} is ignored; only \"input\" and \"base\" are read"
                    ));
                }
            }
            argument_values::case(op, input.0, base.map(|base| base.0)).map(Some)
        }
        _ => Err(r#"expected a JSON object such as {"input": "http://a.example/"}"#.to_owned()),
    }
}
