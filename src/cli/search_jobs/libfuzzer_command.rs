//! The command line of a search process, for either build of the harness.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::Result;

use crate::cli::exit::bad_input;
use crate::fuzz_target::default_flags;
use crate::fuzz_target::job::{self, Job};
use crate::model::json::json_line;
use crate::model::{Folder, files};
use crate::model::{Op, named_enum};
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

#[derive(Clone, clap::Args)]
pub(crate) struct EngineOptions {
    /// embedded, or cargo-fuzz for edge coverage (needs cargo-fuzz and the source tree)
    #[arg(long, default_value = "embedded")]
    pub engine: Engine,
    /// The project whose fuzz/ folder has the targets of cargo-fuzz
    #[arg(long, value_name = "DIR", default_value = ".")]
    source: PathBuf,
}

impl EngineOptions {
    /// `cargo fuzz VERB` for one target.
    pub(crate) fn cargo_fuzz(&self, verb: &str, target: &str) -> Command {
        let mut command = Command::new("cargo");
        command.args(["fuzz", verb, "-s", "none", target]).current_dir(&self.source);
        command.env_remove("URLDIFF_ABORT_ON_NEW");
        command
    }

    pub(crate) fn build(&self, target: &str) -> Result<()> {
        let built =
            self.cargo_fuzz("build", target).stdout(Stdio::null()).env("RUST_BACKTRACE", "0").status();
        built.is_ok_and(|status| status.success()).then_some(()).ok_or_else(|| {
            bad_input("`cargo fuzz build` failed; this engine needs `cargo install cargo-fuzz`, and a project that has the fuzz targets, here or in --source")
        })
    }
}

pub(crate) struct Launcher {
    options: EngineOptions,
    own_program: PathBuf,
    /// Its working corpus grows, and its witnesses are read.
    pub(super) folder: Folder,
}

impl Launcher {
    /// Builds the targets if the engine needs them, so that this does not count as search time.
    pub(crate) fn prepare(options: EngineOptions, folder: &Folder, ops: &[Op]) -> Result<Self> {
        for &op in ops {
            files::create_folder(&folder.working_corpus(op)).map_err(bad_input)?;
            if options.engine == Engine::CargoFuzz {
                options.build(op.name())?;
            }
        }
        Ok(Self {
            options,
            own_program: std::env::current_exe()?,
            folder: Folder(std::path::absolute(&folder.0)?),
        })
    }

    pub(super) fn command(&self, op: Op, job: &Job, seed: u32, runs: Option<usize>) -> Command {
        let has_coverage = self.options.engine == Engine::CargoFuzz;
        let mut command = Command::new(&self.own_program);
        command.args(["search", op.name(), "--"]);
        if has_coverage {
            command = self.options.cargo_fuzz("run", op.name());
        }
        command.arg(self.folder.working_corpus(op));
        command.args(Some(self.folder.witnesses(op)).filter(|folder| folder.is_dir()));
        command.args(has_coverage.then_some("--"));
        let mut artifacts = OsString::from("-artifact_prefix=");
        artifacts.push(Spool(job.spool.clone()).artifact_prefix(op));
        command.arg(artifacts).arg(format!("-seed={seed}")).args(default_flags::all());
        command.args(["-timeout=2", "-verbosity=0", "-handle_xfsz=0"]);
        // Without the reloading of other jobs' inputs, a seed and a count give the same run again.
        command.args(runs.into_iter().flat_map(|runs| [format!("-runs={runs}"), "-reload=0".to_owned()]));
        command.env(job::VARIABLE, json_line(job));
        command
    }
}
