//! libFuzzer says nothing if the linker has dropped the mutator or the feedback, and searches blindly. This notices.

use std::path::Path;

use super::feedback;

/// libFuzzer runs each file of its corpus, and a few inputs of its own, before it first mutates.
const BESIDE_THE_FILES: usize = 1000;

const REMEDY: &str = "The search would be blind. On macOS, link with -Wl,-export_dynamic";

pub(super) fn check_at_start() -> Result<(), String> {
    if !feedback::connect() {
        return Err(format!("the counters of the feedback are not where libFuzzer reads them. {REMEDY}"));
    }
    if cfg!(target_os = "macos") && !is_exported(c"LLVMFuzzerCustomMutator") {
        return Err(format!("libFuzzer cannot find the mutator. {REMEDY}"));
    }
    Ok(())
}

/// On macOS libFuzzer looks its hooks up in this way.
#[allow(unsafe_code)]
fn is_exported(symbol: &std::ffi::CStr) -> bool {
    // SAFETY: the name is a C string, and the result is only compared.
    !unsafe { libc::dlsym(libc::RTLD_DEFAULT, symbol.as_ptr()) }.is_null()
}

/// Counts the inputs until the mutator is first called, which is the proof on any platform.
pub(super) struct MutatorWatch {
    inputs_left: Option<usize>,
}

impl MutatorWatch {
    /// `arguments` are libFuzzer's. Given files and no folder it only runs those, and so does a merge.
    pub(super) fn new(arguments: &[impl AsRef<Path>]) -> Self {
        let paths = || arguments.iter().map(AsRef::as_ref);
        let files: usize = paths().filter(|path| path.is_dir()).map(files_below).sum();
        let only_runs = paths().any(|path| {
            path.is_file()
                || ["-merge", "-set_cover_merge"].iter().any(|flag| path.to_string_lossy().starts_with(flag))
        });
        // Other jobs may be adding to the corpus.
        Self { inputs_left: (!only_runs).then_some(2 * files + BESIDE_THE_FILES) }
    }

    pub(super) fn note_mutation(&mut self) {
        self.inputs_left = None;
    }

    pub(super) fn note_input(&mut self) -> Result<(), String> {
        match &mut self.inputs_left {
            Some(0) => return Err(format!("libFuzzer does not call the mutator. {REMEDY}")),
            Some(left) => *left -= 1,
            None => {}
        }
        Ok(())
    }
}

fn files_below(folder: &Path) -> usize {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    entries.map(|path| if path.is_dir() { files_below(&path) } else { 1 }).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_that_never_mutates_fails_and_one_that_does_goes_on() {
        let survives = |mut watch: MutatorWatch| (0..5000).all(|_| watch.note_input().is_ok());
        assert!(!survives(MutatorWatch::new(&["-seed=1"])));
        assert!(survives(MutatorWatch::new(&["-runs=5000", "Cargo.toml"])));
        let mut watch = MutatorWatch::new(&["-seed=1"]);
        watch.note_mutation();
        assert!(survives(watch));
    }
}
