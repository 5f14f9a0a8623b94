//! `urldiff shrink`

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::catalog::working_corpus;
use crate::cli::exit::Exit;
use crate::cli::output::print;
use crate::cli::search_jobs::{Engine, EngineOptions};
use crate::cli::session::{self, Session};
use crate::model::{Op, Request};
use crate::oracle::Oracle;
use crate::report::terminal::counted;
use crate::search::corpus_shrinking::Selection;

const BATCH: usize = 256;

#[derive(clap::Args)]
pub(in crate::cli) struct Shrink {
    #[command(flatten)]
    engine: EngineOptions,
    /// Your own cargo-fuzz target, whose edges count [default: that of each operation]
    #[arg(long, value_name = "NAME")]
    target: Option<String>,
}

impl Shrink {
    pub(super) fn run(self, session: &Session) -> Result<Exit> {
        let oracle = session.oracle()?;
        let (mut before, mut after) = (0, 0);
        for &op in Op::ALL {
            let folder = std::path::absolute(session.folder.working_corpus(op))?;
            let mut paths = working_corpus::inputs(&folder)?;
            paths.sort_by_cached_key(|path| path.metadata().map_or(0, |found| found.len()));
            let has_coverage = self.engine.engine == Engine::CargoFuzz && !paths.is_empty();
            let covering = if has_coverage { self.covering(op, &folder)? } else { BTreeSet::new() };
            let needless = needless(&oracle, op, &paths, covering)?;
            (before, after) = (before + paths.len(), after + paths.len() - needless.len());
            needless.into_iter().try_for_each(fs::remove_file)?;
        }
        print(&format!("Kept {} of {}.\n", indicatif::HumanCount(after as u64), counted(before, "input")))?;
        Ok(Exit::NothingNew)
    }

    /// The names of the inputs that libFuzzer needs to reach every edge that the corpus reaches.
    fn covering(&self, op: Op, corpus: &Path) -> Result<BTreeSet<String>> {
        let (target, scratch) = (self.target.as_deref().unwrap_or(op.name()), tempfile::tempdir()?);
        let kept = scratch.path().join("kept");
        fs::create_dir(&kept)?;
        self.engine.build(target)?;
        let mut command = self.engine.cargo_fuzz("run", target);
        command.args([&kept, corpus]).args(["--", "-merge=1", "-timeout=2"]);
        let output = command.env("URLDIFF_DIR", scratch.path()).output()?;
        if !output.status.success() {
            bail!("libFuzzer's merge failed:\n{}", String::from_utf8_lossy(&output.stderr));
        }
        working_corpus::inputs(&kept)?
            .iter()
            .map(|path| Ok(working_corpus::name_of(&working_corpus::read(path)?)))
            .collect()
    }
}

/// The shortest input of each behaviour stays, so every finding that the corpus showed is still shown.
fn needless<'a>(
    oracle: &Oracle,
    op: Op,
    paths: &'a [PathBuf],
    mut covering: BTreeSet<String>,
) -> Result<Vec<&'a PathBuf>> {
    let (mut selection, mut needless) = (Selection::default(), Vec::new());
    for batch in paths.chunks(BATCH) {
        let inputs: Vec<Vec<u8>> =
            batch.iter().map(|path| working_corpus::read(path)).collect::<Result<_, _>>()?;
        let requests: Vec<Request<'_>> =
            inputs.iter().map(|input| Request::from_fuzz_input(op, input)).collect();
        for (at, examination) in oracle.examine_all(&requests).iter().enumerate() {
            let is_needed = selection.takes(&requests[at], examination)
                | covering.remove(&working_corpus::name_of(&inputs[at]));
            needless.extend((!is_needed).then_some(&batch[at]));
        }
        session::ensure_answering(oracle)?;
    }
    Ok(needless)
}
