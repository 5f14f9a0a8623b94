//! The three functions that libFuzzer needs. Use them through [`fuzz_target!`](crate::fuzz_target!).

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::{env, io};

use fastrand::Rng;

use super::abort_on_new::{self, AbortOnNew};
use super::harness::Harness;
use super::job::Job;
use super::linkage::{self, MutatorWatch};
use super::{artifacts, default_flags, own_sources, progress};
use crate::model::{Folder, Op, Request};
use crate::operations::generator::dictionary;
use crate::oracle::Oracle;
use crate::parsers::{Parser, linked};
use crate::search::ablation::Part;
use crate::search::source::{self, Source};
use crate::search::spool::Spool;
use crate::search::sweep::Share;
use crate::search::words::{self, Word};

struct Search {
    op: Op,
    harness: Harness,
    gate: Option<AbortOnNew>,
    source: Source,
    watch: MutatorWatch,
}

thread_local! {
    static SEARCH: RefCell<Option<Search>> = const { RefCell::new(None) };
}

/// Sets the search up, on the thread that libFuzzer will run on. The target reads the switch when it is
/// built, so that a change of it does not rebuild this crate.
pub fn start(op: Op, mut subjects: Vec<Box<dyn Parser>>, abort_switch: Option<&str>) {
    linkage::check_at_start().unwrap_or_else(|problem| fail(&problem));
    let job = Job::from_environment();
    // cargo names the `fuzz` folder in the environment of what it runs. A service that runs the target has its own flags.
    let project = project_folder().filter(|_| job.is_none());
    if cfg!(fuzzing) && project.is_some() {
        default_flags::ensure();
    }
    let aborts = job.is_none() && abort_on_new::is_wanted(abort_switch);
    let mut own_words = Vec::new();
    if let Some(project) = project
        && subjects.iter().any(|it| linked::named(it.name()).is_none())
    {
        own_words = words::in_files(&own_sources::of_crate(&project));
    }
    if let Some(path) = job.as_ref().and_then(|job| job.dictionary.as_ref()) {
        own_words
            .extend(dictionary::read(path).unwrap_or_else(|error| fail(&error)).into_iter().map(Word::Text));
    }
    let share =
        job.as_ref().map_or(Share::WHOLE, |job| Share { first: job.sweep_next, step: job.sweep_step });
    let without = job.as_ref().map_or(&[][..], |job| &job.without);
    let (mut source, mut spool) = (Source::wide(op, share, own_words, without), None);
    if let Some(job) = &job {
        subjects.retain(|parser| job.subjects.contains_key(parser.name()));
        spool = Some(Spool(job.spool.clone()));
        progress::SWEEP_NEXT.store(job.sweep_next, Relaxed);
        progress::report_to_supervisor();
    } else if !aborts {
        progress::report_to_user();
        spool = Some(own_spool(op).unwrap_or_else(|error| fail(&error)));
    }
    // The seeds and the sweep reach libFuzzer as mutations, so they need no files and get feedback.
    if job.as_ref().is_none_or(|job| job.use_seeds) {
        source.first.extend(source::seeds(op));
    }
    let oracle = Oracle::new(subjects);
    for (name, deviations) in job.iter().flat_map(|job| &job.subjects) {
        oracle.find(name).inspect(|&id| oracle.assume_deviations(id, deviations));
    }
    let gate = aborts.then(|| AbortOnNew::new(named_folder()).unwrap_or_else(|error| fail(&error)));
    let mut harness = Harness::new(op, oracle, spool).unwrap_or_else(|error| fail(&error));
    harness.gives_feedback = !source.without.contains(&Part::Feedback);
    let watch = MutatorWatch::new(&Vec::from_iter(env::args_os().skip(1)));
    SEARCH.set(Some(Search { op, harness, gate, source, watch }));
}

fn project_folder() -> Option<PathBuf> {
    Some(Path::new(&env::var_os("CARGO_MANIFEST_DIR")?).parent()?.to_owned())
}

fn named_folder() -> Option<Folder> {
    env::var_os("URLDIFF_DIR").map(PathBuf::from).or_else(project_folder).map(Folder)
}

fn own_spool(op: Op) -> io::Result<Spool> {
    let folder = named_folder().unwrap_or_else(|| Folder(".".into()));
    folder.create_work()?;
    artifacts::note_this_target(&folder, op)?;
    Ok(Spool(folder.spools().join("cargo-fuzz")))
}

/// Runs one input.
pub fn test(data: &[u8]) {
    with_search(|Search { op, harness, gate, watch, .. }| {
        watch.note_input().unwrap_or_else(|problem| fail(&problem));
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
    let mut mutate_bytes = |text: &mut Vec<u8>| {
        let length = text.len();
        text.resize(length + 16, 0);
        let length = byte_mutator(text, length, length + 16);
        text.truncate(length);
    };
    let case = with_search(|Search { op, source, watch, .. }| {
        watch.note_mutation();
        let case =
            source.next_from(Request::from_fuzz_input(*op, &data[..size]), &mut rng, &mut mutate_bytes);
        progress::SWEEP_NEXT.store(source.share.first, Relaxed);
        case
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
    SEARCH.with_borrow_mut(|search| match search {
        Some(search) => action(search),
        None => {
            fail(&"libFuzzer has not called LLVMFuzzerInitialize. On macOS, link with -Wl,-export_dynamic")
        }
    })
}

/// A search that cannot keep what it finds must not go on, nor look like a crash of a subject.
#[allow(unsafe_code)]
fn fail(error: &dyn std::fmt::Display) -> ! {
    eprintln!("urldiff: {error}");
    // SAFETY: `_exit` has no preconditions.
    unsafe { libc::_exit(3) }
}
