//! The command line of a search process, for either build of the harness.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::Result;

use crate::cli::exit::bad_input;
use crate::files::{self, Folder};
use crate::model::bytes::json_line;
use crate::model::{Op, named_enum};
use crate::search::job::{self, Job};
use crate::search::mutator::MAX_LENGTH;
use crate::search::spool::Spool;

named_enum! {
    /// A build of the harness.
    pub(crate) enum Engine("engine") {
        /// libFuzzer inside this binary, guided by behaviour alone.
        Embedded = "embedded",
        /// The targets in `fuzz/`, guided by edge coverage as well.
        CargoFuzz = "cargo-fuzz",
    }
}

pub(crate) struct Launcher {
    engine: Engine,
    program: PathBuf,
    /// Its working corpus grows, and its witnesses are read.
    pub(super) folder: Folder,
}

impl Launcher {
    /// Builds the targets if the engine needs them, so that this does not count as search time.
    pub(crate) fn prepare(engine: Engine, folder: Folder, ops: &[Op]) -> Result<Self> {
        for &op in ops {
            files::create_folder(&folder.working_corpus(op)).map_err(bad_input)?;
            if engine == Engine::CargoFuzz {
                let mut build = Command::new("cargo");
                build
                    .args(["fuzz", "build", "-s", "none", op.name()])
                    .stdout(Stdio::null())
                    .env("RUST_BACKTRACE", "0");
                if !build.status().is_ok_and(|status| status.success()) {
                    return Err(bad_input(
                        "`cargo fuzz build` failed; this engine needs `cargo install cargo-fuzz`, and must be run in a project that has the fuzz targets",
                    ));
                }
            }
        }
        let program = if engine == Engine::CargoFuzz { "cargo".into() } else { std::env::current_exe()? };
        Ok(Self { engine, program, folder })
    }

    pub(super) fn command(&self, op: Op, job: &Job, seed: u32, runs: Option<usize>) -> Command {
        let mut command = Command::new(&self.program);
        match self.engine {
            Engine::Embedded => command.args(["search", op.name(), "--"]),
            Engine::CargoFuzz => command.args(["fuzz", "run", "-s", "none", op.name()]),
        };
        command.arg(self.folder.working_corpus(op));
        command.args(Some(self.folder.witnesses(op)).filter(|folder| folder.is_dir()));
        command.args((self.engine == Engine::CargoFuzz).then_some("--"));
        let mut artifacts = OsString::from("-artifact_prefix=");
        artifacts.push(Spool(job.spool.clone()).artifact_prefix(op));
        command.arg(artifacts).args([format!("-seed={seed}"), format!("-max_len={MAX_LENGTH}")]);
        command.args(["-timeout=2", "-verbosity=0"]);
        // With edge coverage, libFuzzer's entropic schedule costs a quarter of the speed or more.
        command.args((self.engine == Engine::CargoFuzz).then_some("-entropic=0"));
        // Without the reloading of other jobs' inputs, a seed and a count give the same run again.
        command.args(runs.into_iter().flat_map(|runs| [format!("-runs={runs}"), "-reload=0".to_owned()]));
        command.env(job::VARIABLE, json_line(job));
        command
    }
}
