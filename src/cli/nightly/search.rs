//! One shard of a night: `check`, on a copy of the catalog and of the corpus that the last night kept.

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail};

use super::folders;
use super::night::{Night, must_work, options_from, variable};
use crate::cli::argument_values;
use crate::cli::exit::{Exit, bad_input};
use crate::model::{Folder, Op, files};

/// A shard writes its `I/N` to this file when it has done its job.
pub(super) const FINISHED: &str = "finished";

pub(in crate::cli) fn run(night: &Night, shard: &str) -> Result<Exit> {
    let time = argument_values::duration(&variable("TIME").unwrap_or("10m".to_owned()))
        .map_err(|problem| bad_input(format!("TIME: {problem}")))?;
    let folder = night.state.join("shards").join(shard.split('/').next().unwrap_or_default().trim());
    folders::make_anew(&folder)?;
    folders::copy(&night.state.join("kept/corpus"), &folder.join("corpus"), &|_| true)?;
    night.start_from_catalog(&folder)?;
    // An option that only `check` takes would otherwise fail after the search.
    must_work(night.urldiff("report", &folder)?.args(["--format", "json"]))?;
    let mut check = night.urldiff("check", &folder)?;
    check.args(["--or-linked", "--shard", shard, "--time", &humantime::format_duration(time).to_string()]);
    if let Some(target) = &night.target {
        search_own_target(night, target, &folder, time.as_secs().max(1))?;
        check.arg("--no-search");
    } else {
        check.args(night.engine_options()).args(options_from(&[
            ("JOBS", "--jobs"),
            ("OPS", "--op"),
            ("RUNS", "--runs"),
            ("SEED", "--seed"),
        ]));
    }
    must_work(check.stdout(Stdio::inherit()))?;
    fs::write(folder.join(FINISHED), format!("{shard}\n"))?;
    Ok(Exit::NothingNew)
}

fn search_own_target(night: &Night, target: &str, folder: &Path, seconds: u64) -> Result<()> {
    let results = Folder(folder.into());
    let (spool, corpora) = (
        results.spools().join("cargo-fuzz"),
        [results.working_corpus(Op::Parse), results.witnesses(Op::Parse)],
    );
    corpora.iter().chain([&spool]).try_for_each(|folder| files::create_folder(folder))?;
    let cargo_fuzz = |verb| {
        let mut command = Command::new("cargo");
        command.args(["fuzz", verb, "-s", "none", target]);
        command
    };
    if !cargo_fuzz("build").status().context("cannot start cargo")?.success() {
        bail!("the fuzz target {target} cannot be built");
    }
    let mut run = cargo_fuzz("run");
    run.env("URLDIFF_DIR", folder).args(corpora).args(["--", "-timeout=2", "-verbosity=0", "-print_funcs=0"]);
    run.arg(format!("-max_total_time={seconds}"));
    run.arg(OsString::from_iter(["-artifact_prefix=".as_ref(), spool.join("parse-").as_os_str()]));
    let has_ended_well = run.status()?.success();
    // A crash ends the target, and leaves its input in the spool.
    if !has_ended_well && crate::search::spool::Spool(spool).artifacts(Op::Parse)?.is_empty() {
        bail!("the fuzz target {target} failed, and left no input");
    }
    must_work(night.urldiff("triage", folder)?.stdout(Stdio::inherit())).map(drop)
}
