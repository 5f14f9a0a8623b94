//! Tests that hold a parser to its reference on each witness.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use serde::Serialize;

use super::Written;
use super::language::{Language, Names};
use crate::model::{Case, Component, Op, Outcome, Purpose, Severity};
use crate::parsers::{Standard, references};
use crate::report::export::{expected, witnesses};
use crate::report::{Entry, template};
use crate::triage::{Finding, Verdict};

/// The crates that the Rust template has an adapter for, and the fields that each lacks.
const ADAPTERS: [(&str, &[Component]); 6] = [
    ("url", &[]),
    ("ada", &[]),
    ("http", &[Component::Userinfo, Component::Fragment]),
    ("fluent-uri", &[]),
    ("iri-string", &[]),
    ("uriparse", &[]),
];

/// The parsers whose setters it has an adapter for.
const SETTERS: [(&str, &str); 2] = [("url+quirks", "set_with_url"), ("ada", "set_with_ada")];

/// What the tests call.
#[derive(Clone)]
pub(crate) struct Subject {
    pub callee: Callee,
    pub standard: Standard,
    pub can_resolve: bool,
}

#[derive(Clone)]
pub(crate) enum Callee {
    /// One that [`Language::is_call`] has passed.
    Function(String),
    /// Its name, and the options that make `urldiff` run it.
    Parser(String, Vec<String>),
}

#[derive(Serialize)]
struct File {
    tests: Vec<Test>,
    /// The callees, as the tests name them.
    callees: BTreeSet<String>,
    /// For pytest: the user's function, or the options of each parser.
    function: Option<String>,
    loader: &'static str,
    options: BTreeMap<String, Vec<String>>,
}

/// The texts are source code.
#[derive(Serialize)]
struct Test {
    id: String,
    name: String,
    callee: String,
    op: Op,
    input: String,
    base: String,
    is_accepted: bool,
    /// Its name, its place among the seven, and its value.
    field: Option<(Component, usize, String)>,
}

/// Without a `called` one, each finding tests the parser that it blames, if `runnable` gives options for that.
pub(crate) fn of_parsers(
    language: Language,
    entries: &[Entry<'_>],
    called: Option<&Subject>,
    runnable: &dyn Fn(&str) -> Option<Vec<String>>,
) -> Result<Written> {
    let mut file = File {
        tests: Vec::new(),
        callees: BTreeSet::new(),
        function: None,
        loader: super::language::LOADER,
        options: BTreeMap::new(),
    };
    let (mut names, mut left_out) = (Names::default(), BTreeMap::new());
    for Entry { finding, .. } in entries {
        let subject = || called.cloned().map_or_else(|| blamed(finding, runnable), Ok);
        let added = match finding.op {
            _ if finding.audit.is_some() => Err("a bypass is exported with --policy"),
            _ if finding.growth.is_some() => Err("a slow input would make a timed test"),
            Op::Parse | Op::Resolve | Op::Set => {
                subject().and_then(|subject| file.add(language, finding, &subject, &mut names))
            }
            _ => Err("tests are for parse, resolve and set; --format jsonl has the other operations"),
        };
        if let Err(reason) = added {
            *left_out.entry(reason).or_default() += 1;
        }
    }
    let text = match language {
        Language::Rust => template::render("tests", include_str!("parser.rs.jinja"), &file)?,
        Language::Python => template::render("tests", include_str!("parser.py.jinja"), &file)?,
    };
    Ok(Written { text, tests: file.tests.len(), left_out })
}

fn blamed(
    finding: &Finding,
    runnable: &dyn Fn(&str) -> Option<Vec<String>>,
) -> Result<Subject, &'static str> {
    let name = finding.at_fault.as_ref().ok_or("no parser is at fault; --call names one to test")?;
    let options = runnable(name)
        .ok_or("the parser at fault would be built from a path or a revision; name it in --parser")?;
    let is_reference = |standard: &&Standard| references::of(**standard).name() == finding.expected.parser;
    let standard = *Standard::ALL.iter().find(is_reference).ok_or("the reference is not known")?;
    Ok(Subject { callee: Callee::Parser(name.clone(), options), standard, can_resolve: true })
}

/// Only the URL Standard prescribes what a setter gives.
fn can_test_setter(finding: &Finding, subject: &Subject) -> Result<(), &'static str> {
    if matches!(subject.callee, Callee::Function(_)) || subject.standard != Standard::Whatwg {
        Err("tests of setters are for the parsers of the URL Standard")
    } else if finding.id.contains(".again.") || !Component::OF_URL.contains(&finding.component) {
        Err("the fault is in what is written after a setter, and the tests look at the components")
    } else {
        Ok(())
    }
}

impl File {
    fn add(
        &mut self,
        language: Language,
        finding: &Finding,
        subject: &Subject,
        names: &mut Names,
    ) -> Result<(), &'static str> {
        if finding.verdict == Verdict::Changed {
            return Err("a changed answer need not be wrong");
        }
        // RFC 3986 lets a parser give either spelling.
        let is_respelling = finding.at_fault.is_none()
            && finding.severity == Severity::Info
            && subject.standard != Standard::Whatwg;
        if finding.stance() == Some("permitted") || is_respelling {
            return Err("the standard permits more than one reading");
        }
        if finding.op == Op::Resolve && !subject.can_resolve {
            return Err("the parser cannot resolve");
        }
        if finding.op == Op::Set {
            can_test_setter(finding, subject)?;
        }
        let (callee, lacks) = self.callee(language, &subject.callee, finding.op)?;
        let component = Some(finding.component).filter(|component| !lacks.contains(component));
        let before = self.tests.len();
        for case in witnesses(finding) {
            if let Some(test) = test(language, &case, subject.standard, component) {
                self.tests.push(Test {
                    id: finding.id.clone(),
                    name: names.take(&finding.id),
                    callee: callee.clone(),
                    ..test
                });
                self.callees.insert(callee.clone());
            }
        }
        (self.tests.len() > before)
            .then_some(())
            .ok_or("the witness is not UTF-8, or the standard gives no verdict on it")
    }

    /// Its name in the source, and the fields that it lacks.
    fn callee(
        &mut self,
        language: Language,
        callee: &Callee,
        op: Op,
    ) -> Result<(String, &'static [Component]), &'static str> {
        Ok(match (language, callee) {
            (Language::Rust, Callee::Parser(name, _)) if op == Op::Set => {
                let adapter = SETTERS.iter().find(|(known, _)| Some(*known) == name.split('@').next());
                (adapter.ok_or("only pytest has tests for the setters of this parser")?.1.to_owned(), &[])
            }
            (Language::Rust, Callee::Function(path)) => (path.clone(), &[]),
            (Language::Rust, Callee::Parser(name, _)) => {
                let adapter = ADAPTERS.iter().find(|(known, _)| Some(*known) == name.split('@').next());
                let (name, lacks) =
                    adapter.ok_or("the parser is no linked crate; --call CRATE::FUNCTION names your own")?;
                (format!("with_{}", name.replace('-', "_")), lacks)
            }
            (Language::Python, Callee::Function(path)) => {
                self.function = Some(language.literal(Some(path)));
                (language.literal(Some(path)), &[])
            }
            (Language::Python, Callee::Parser(name, options)) => {
                let literal = |text: &String| language.literal(Some(text));
                self.options.insert(literal(name), options.iter().map(literal).collect());
                (literal(name), &[])
            }
        })
    }
}

fn test(language: Language, case: &Case, standard: Standard, component: Option<Component>) -> Option<Test> {
    let (input, base) = case.request(Purpose::Display).as_text()?;
    let reading = expected(standard, case);
    // The decoder also refuses some of what the grammar allows.
    let is_only_policy = reading.error.is_some() && reading.invalid.is_empty();
    if reading.outcome == Outcome::Skipped || is_only_policy {
        return None;
    }
    let place = Component::OF_URL.iter().position(|&field| Some(field) == component && reading.is_accepted());
    let field = place.map(|place| {
        let value = reading.value(Component::OF_URL[place]).map(String::from_utf8_lossy);
        (Component::OF_URL[place], place, language.optional(value.as_deref()))
    });
    let [id, name, callee] = Default::default();
    Some(Test {
        id,
        name,
        callee,
        op: case.op,
        input: language.literal(Some(input)),
        base: language.optional(base),
        is_accepted: reading.is_accepted(),
        field,
    })
}
