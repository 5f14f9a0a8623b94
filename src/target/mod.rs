//! The three entry points that libFuzzer needs. Use them through [`fuzz_target!`](crate::fuzz_target).

mod gate;
mod supply;

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::{env, io};

use fastrand::Rng;
use gate::Gate;
use supply::Supply;

use crate::files::Folder;
use crate::model::{Op, Request};
use crate::oracle::Oracle;
use crate::parsers::Parser;
use crate::search::aid::Aid;
use crate::search::harness::Harness;
use crate::search::job::Job;
use crate::search::spool::Spool;
use crate::search::{artifacts, progress};

/// Makes a cargo-fuzz target that compares these parsers on one operation.
///
/// The crate must depend on `libfuzzer-sys`. The target does not stop at a difference: it keeps the
/// input for `urldiff triage`, under `URLDIFF_DIR` or else beside the `fuzz` folder. With
/// `URLDIFF_ABORT_ON_NEW=1`, at build time or at run time, it aborts on a finding outside the baseline instead.
///
/// ```text
/// #![no_main]
/// urldiff::fuzz_target!(urldiff::Op::Parse, urldiff::parsers::linked());
/// ```
#[macro_export]
macro_rules! fuzz_target {
    ($op:expr, $parsers:expr $(,)?) => {
        ::libfuzzer_sys::fuzz_target!(
            init: $crate::__target::start($op, $parsers, ::core::option_env!("URLDIFF_ABORT_ON_NEW")),
            |data: &[u8]| $crate::__target::test(data)
        );
        ::libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
            $crate::__target::mutate(data, size, max_size, seed, ::libfuzzer_sys::fuzzer_mutate)
        });
    };
}

struct Search {
    op: Op,
    harness: Harness,
    gate: Option<Gate>,
    supply: Supply,
}

thread_local! {
    static SEARCH: RefCell<Option<Search>> = const { RefCell::new(None) };
}

/// Sets the search up, on the thread that libFuzzer will run on. The target reads the switch when it is
/// built, so that a change of it does not rebuild this crate.
pub fn start(op: Op, mut subjects: Vec<Box<dyn Parser>>, abort_switch: Option<&str>) {
    let job = Job::from_environment();
    let aborts = job.is_none() && gate::is_wanted(abort_switch);
    if let Some(job) = &job {
        subjects.retain(|parser| job.subjects.contains_key(parser.name()));
        progress::SWEEP_NEXT.store(job.sweep_next, Relaxed);
        progress::report_to_supervisor();
    } else if !aborts {
        progress::report_to_user();
    }
    let oracle = Oracle::new(subjects);
    for (name, deviations) in job.iter().flat_map(|job| &job.subjects) {
        oracle.index_of(name).inspect(|&index| oracle.assume_deviations(index, deviations));
    }
    let gate = aborts.then(|| Gate::new(named_folder()).unwrap_or_else(|error| fail(&error)));
    let spool =
        (!aborts).then(|| job.as_ref().map_or_else(|| own_spool(op), |job| Ok(job.spool.clone())).map(Spool));
    let mut harness = spool
        .transpose()
        .and_then(|spool| Harness::new(op, oracle, spool))
        .unwrap_or_else(|error| fail(&error));
    harness.gives_feedback = job.as_ref().is_none_or(|job| !job.without.contains(&Aid::Feedback));
    SEARCH.set(Some(Search { op, harness, gate, supply: Supply::new(op, job.as_ref()) }));
}

fn named_folder() -> Option<Folder> {
    // cargo names the `fuzz` folder in the environment of what it runs.
    let project = || Some(Path::new(&env::var_os("CARGO_MANIFEST_DIR")?).parent()?.to_owned());
    env::var_os("URLDIFF_DIR").map(PathBuf::from).or_else(project).map(Folder)
}

fn own_spool(op: Op) -> io::Result<PathBuf> {
    let folder = named_folder().unwrap_or_else(|| Folder(".".into()));
    folder.create_work()?;
    artifacts::note_this_target(&folder, op)?;
    Ok(folder.spools().join("cargo-fuzz"))
}

/// Runs one input.
pub fn test(data: &[u8]) {
    with_search(|Search { op, harness, gate, .. }| {
        if harness.test(data).unwrap_or_else(|error| fail(&error))
            && let Some(gate) = gate
        {
            gate.check(&harness.oracle, &Request::from_fuzz_input(*op, data).to_case());
        }
    });
}

/// Makes the next input. `byte_mutator` is libFuzzer's own, which a custom mutator replaces.
pub fn mutate(
    data: &mut [u8],
    size: usize,
    max_size: usize,
    seed: u32,
    byte_mutator: fn(&mut [u8], usize, usize) -> usize,
) -> usize {
    let mut rng = Rng::with_seed(seed.into());
    let case = with_search(|Search { op, supply, .. }| {
        supply.next(Request::from_fuzz_input(*op, &data[..size]), &mut rng, byte_mutator)
    });
    let Some(case) = case else { return byte_mutator(data, size, max_size) };
    let mut bytes = case.to_fuzz_input();
    // libFuzzer takes an empty result for a failure, and tries the empty input by itself.
    if bytes.is_empty() {
        bytes.push(b'/');
    }
    bytes.truncate(max_size);
    data[..bytes.len()].copy_from_slice(&bytes);
    bytes.len()
}

fn with_search<T>(action: impl FnOnce(&mut Search) -> T) -> T {
    SEARCH.with_borrow_mut(|search| action(search.as_mut().expect("`start` comes first")))
}

/// A search that cannot keep what it finds must not go on, nor look like a crash of a subject.
#[allow(unsafe_code)]
fn fail(error: &io::Error) -> ! {
    eprintln!("urldiff: {error}");
    // SAFETY: `_exit` has no preconditions.
    unsafe { libc::_exit(3) }
}
