//! What the steps share: the variables, the job's folder, and the way to run a command.

use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, bail};

use super::folders;
use crate::cli::exit::{Exit, bad_input};
use crate::cli::output::print;
use crate::cli::session::Session;
use crate::model::{Folder, files};

pub(in crate::cli) struct Night {
    pub(super) state: PathBuf,
    /// The committed one.
    pub(super) catalog: Folder,
    pub(super) engine: String,
    /// The user's own fuzz target.
    pub(super) target: Option<String>,
    options: Vec<OsString>,
}

/// The action sets each variable, and leaves it empty if it has no value.
pub(super) fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

/// Such as `--jobs=2`, for each of these variables that is set.
pub(super) fn options_from(names: &[(&str, &str)]) -> Vec<String> {
    names.iter().filter_map(|(name, option)| Some(format!("{option}={}", variable(name)?))).collect()
}

/// urldiff's own source tree. `scripts/nightly` knows where it is now.
pub(super) fn own_source() -> PathBuf {
    variable("URLDIFF_SOURCE").unwrap_or(env!("CARGO_MANIFEST_DIR").to_owned()).into()
}

impl Night {
    pub(in crate::cli) fn new(session: &Session, options: Vec<OsString>) -> Result<Self> {
        let state = std::path::absolute(variable("STATE").unwrap_or("urldiff-nightly".to_owned()))?;
        files::create_folder(&state).map_err(bad_input)?;
        // A folder that has other files may be one that git should see.
        if files::entries(&state)?.is_empty() {
            fs::write(state.join(".gitignore"), "*\n")?;
        }
        Ok(Self {
            state,
            catalog: variable("CATALOG")
                .map_or_else(|| session.folder.clone(), |folder| Folder(folder.into())),
            engine: variable("ENGINE").unwrap_or("cargo-fuzz".to_owned()),
            target: variable("TARGET"),
            options: options_from(&[("PARSERS", "--parsers")])
                .into_iter()
                .map(OsString::from)
                .chain(options)
                .collect(),
        })
    }

    pub(super) fn out(&self) -> PathBuf {
        self.state.join("out")
    }

    /// The options that choose the engine, and the project that has its fuzz targets.
    pub(super) fn engine_options(&self) -> [OsString; 4] {
        let newest = Some(self.state.join("source")).filter(|folder| folder.is_dir());
        let source = if self.target.is_some() { ".".into() } else { newest.unwrap_or_else(own_source) };
        ["--engine".into(), (&self.engine).into(), "--source".into(), source.into()]
    }

    /// A command of this binary on a folder of results.
    pub(super) fn urldiff(&self, name: &str, folder: &Path) -> Result<Command> {
        let mut command = Command::new(env::current_exe()?);
        command.args([name, "--dir"]).arg(folder).args(&self.options).stderr(Stdio::inherit());
        Ok(command)
    }

    pub(super) fn check_catalog(&self) -> Result<()> {
        match self.catalog.0.is_dir() {
            true => Ok(()),
            false => Err(bad_input(format!("there is no folder {}", self.catalog.0.display()))),
        }
    }

    pub(super) fn start_from_catalog(&self, folder: &Path) -> Result<()> {
        self.check_catalog()?;
        files::create_folder(&Folder(folder.into()).reports())?;
        if self.catalog.reports().is_dir() {
            must_work(self.urldiff("merge", folder)?.arg(&self.catalog.0).stdout(Stdio::null()))?;
        }
        Ok(())
    }

    /// If a search fails, the last night's reports must not pass for this one's.
    pub(in crate::cli) fn set_last_night_aside(&self) -> Result<()> {
        folders::remove(&self.state.join("shards"))?;
        if self.out().is_dir() {
            folders::remove(&self.state.join("previous"))?;
            fs::rename(self.out(), self.state.join("previous"))?;
        }
        Ok(())
    }

    /// Adds Markdown to `summary.md`, and to the job's page on GitHub.
    pub(super) fn summarize(&self, markdown: &str) -> Result<()> {
        append(&self.out().join("summary.md"), markdown)?;
        summarize_on_github(markdown)
    }
}

pub(super) fn summarize_on_github(markdown: &str) -> Result<()> {
    variable("GITHUB_STEP_SUMMARY").map_or(Ok(()), |path| append(Path::new(&path), markdown))
}

fn append(path: &Path, text: &str) -> Result<()> {
    let written = fs::File::options()
        .create(true)
        .append(true)
        .open(path)
        .and_then(|mut file| file.write_all(text.as_bytes()));
    Ok(written.map_err(|error| files::naming("write", path, &error))?)
}

/// Its status, and what it printed unless that was sent elsewhere.
pub(super) fn judged(command: &mut Command) -> Result<(Exit, String)> {
    let output = command.output().context("cannot start urldiff")?;
    let exit = match output.status.code() {
        Some(0) => Exit::NothingNew,
        Some(1) => Exit::Found,
        Some(2) => Exit::BadInput,
        _ => Exit::Failed,
    };
    Ok((exit, String::from_utf8_lossy(&output.stdout).into_owned()))
}

/// A finding must not stop the steps that report it. Any other failure ends the job.
pub(super) fn must_work(command: &mut Command) -> Result<String> {
    let (exit, printed) = judged(command)?;
    if exit > Exit::Found {
        bail!("`urldiff {}` did not do its job", command.get_args().next().unwrap_or_default().display());
    }
    Ok(printed)
}

/// While it lives, GitHub's runner takes no witness in the log for a command.
pub(in crate::cli) struct RunnerCommandsOff(Option<String>);

impl RunnerCommandsOff {
    pub(in crate::cli) fn new() -> Self {
        let token = variable("GITHUB_ACTIONS").map(|_| format!("{:032x}", fastrand::u128(..)));
        token.iter().for_each(|token| drop(print(&format!("::stop-commands::{token}\n"))));
        Self(token)
    }
}

impl Drop for RunnerCommandsOff {
    fn drop(&mut self) {
        self.0.iter().for_each(|token| drop(print(&format!("::{token}::\n"))));
    }
}
