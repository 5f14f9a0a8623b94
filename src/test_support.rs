//! What the unit tests share: seeded inputs, altered parsers, and the committed catalog.

use std::collections::BTreeMap;
use std::sync::Mutex;

use proptest::test_runner::{Config, RngSeed};

use crate::catalog;
use crate::model::{Case, Op, Reading, Request};
use crate::oracle::{Oracle, ParserId};
use crate::parsers::launch::bundled_workers::{self, Bundled, Duty};
use crate::parsers::launch::{Runtime, Runtimes};
use crate::parsers::worker::{Launch, Worker};
use crate::parsers::{Parser, Standard};
use crate::search::mutator;
use crate::triage::{Finding, Triage};

/// So many cases, and the same ones on every run.
pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// An endless, repeatable stream of the search's own inputs: a fresh case, then a few mutations of it.
pub(crate) fn cases(op: Op, seed: u64) -> impl Iterator<Item = Case> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut case = mutator::generate(op, &[]);
    (0_usize..).map(move |index| {
        if index % 4 == 0 {
            case = mutator::fresh(op, &mut rng);
        } else {
            let byte = rng.u8(..);
            mutator::mutate(&mut case, &mut rng, &mut |text| {
                text.insert(usize::from(byte) % (text.len() + 1), byte)
            });
        }
        case.clone()
    })
}

pub(crate) fn linked(name: &str) -> Box<dyn Parser> {
    crate::parsers::linked().into_iter().find(|parser| parser.name() == name).unwrap()
}

/// The first subject of an oracle, which in most tests is its only one.
pub(crate) fn subject(oracle: &Oracle) -> ParserId {
    oracle.subjects().next().unwrap()
}

pub(crate) fn deviations_of(parser: Box<dyn Parser>) -> Vec<String> {
    let oracle = Oracle::new(vec![parser]);
    oracle.known_deviations(subject(&oracle))
}

/// An oracle that grants a parser all the known deviations of the linked crate of its name. For a faulty
/// one that is the harder case.
pub(crate) fn oracle_for(parser: Box<dyn Parser>) -> Oracle {
    static MEASURED: Mutex<BTreeMap<String, Vec<String>>> = Mutex::new(BTreeMap::new());
    let measure = |name: &String| deviations_of(linked(name));
    let known = MEASURED.lock().unwrap().entry(parser.name().to_owned()).or_insert_with_key(measure).clone();
    let oracle = Oracle::new(vec![parser]);
    oracle.assume_deviations(subject(&oracle), &known);
    oracle
}

pub(crate) fn worker(name: &str) -> Box<dyn Parser> {
    let mut runtimes = Runtimes::new();
    if needs_php_85(name) {
        // `.ci/run` installs it there.
        runtimes.insert(Runtime::Php, concat!(env!("CARGO_MANIFEST_DIR"), "/target/ci/php/bin/php").into());
    }
    let command = bundled_workers::named(name).unwrap().command(&runtimes, &|_| ()).unwrap();
    Box::new(Worker::start(Launch::new(name, command)).unwrap())
}

pub(crate) fn needs_php_85(name: &str) -> bool {
    name.starts_with("php-")
}

pub(crate) fn bundled_parsers() -> impl Iterator<Item = &'static Bundled> {
    bundled_workers::ALL.iter().filter(|bundled| bundled.duty == Duty::Parser)
}

/// The committed catalog, without what only a fuzz target can show.
pub(crate) fn baseline() -> impl Iterator<Item = &'static Finding> {
    catalog::of_linked_crates()
        .map(|record| &record.finding)
        .filter(|finding| !finding.needs_debug_assertions() && finding.growth.is_none())
}

/// A triage that need not minimize what the baseline has.
pub(crate) fn triage(oracle: &Oracle) -> Triage<'_> {
    Triage::new(oracle, baseline().map(|finding| (finding.id.clone(), finding.clone())).collect())
}

pub(crate) fn ids(triage: &mut Triage<'_>, case: &Case) -> Vec<String> {
    triage.add(case).1.into_iter().map(|sighting| sighting.id).collect()
}

/// A parser whose readings pass through a function.
pub(crate) struct Altered<F>(pub Box<dyn Parser>, pub F);

impl<F: Fn(&Request<'_>, Reading) -> Reading + Send> Parser for Altered<F> {
    fn name(&self) -> &str {
        self.0.name()
    }

    fn version(&self) -> &str {
        self.0.version()
    }

    fn standard(&self) -> Standard {
        self.0.standard()
    }

    fn supports(&self, op: Op) -> bool {
        self.0.supports(op)
    }

    fn read(&self, request: &Request<'_>) -> Reading {
        self.1(request, self.0.read(request))
    }
}

/// A parser that accepts every input as its plain split.
pub(crate) fn splitter() -> Box<dyn Parser> {
    Box::new(Altered(linked("iri-string"), |request: &Request<'_>, _| {
        let mut reading = crate::parsers::references::of(Standard::Rfc3986).read(request);
        reading.set_invalid(Default::default());
        reading
    }))
}
