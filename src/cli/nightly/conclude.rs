//! The end of a night: the shards are merged, and the reports written.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use anyhow::{Result, bail};

use super::folders;
use super::night::{Night, judged, must_work, summarize_on_github};
use super::search::FINISHED;
use crate::catalog::{Catalog, Status};
use crate::cli::argument_values;
use crate::cli::exit::Exit;
use crate::cli::output::remark;
use crate::model::{Folder, files};
use crate::report::terminal::counted;

const REPORTS: [(&str, &[&str]); 4] = [
    ("report.sarif", &["sarif", "--status", "new"]),
    ("junit.xml", &["junit"]),
    ("report.json", &["json"]),
    ("report.html", &["html"]),
];

pub(in crate::cli) fn run(night: &Night, count: usize) -> Result<Exit> {
    let shards: Vec<PathBuf> =
        files::entries(&night.state.join("shards"))?.into_iter().filter(|path| path.is_dir()).collect();
    if shards.is_empty() {
        // What is in out/ may be the only copy of an earlier run's findings.
        summarize_on_github(&format!("**Only 0 of {count} shards finished, so there is no result.**\n"))?;
        bail!("there is no shard in {}", night.state.join("shards").display());
    }
    night.check_catalog()?;
    folders::make_anew(&night.out())?;
    let merged = night.out().join("results");
    // A shard that was killed has left its inputs, but no findings.
    for shard in shards.iter().filter(|shard| !shard.join(FINISHED).exists()) {
        must_work(&mut night.urldiff("triage", shard)?)?;
    }
    // Each shard began with the catalog. To merge that too would bring back what they all found to be fixed.
    let (mut exit, _) = judged(night.urldiff("merge", &merged)?.args(&shards).stdout(Stdio::inherit()))?;
    let finished = finished(&shards, count);
    if finished < count {
        let warning = format!("Only {finished} of {count} shards finished, so this run is incomplete.");
        remark(&warning);
        night.summarize(&format!("**{warning}**\n\n"))?;
        exit = Exit::Failed;
    }
    night.summarize(&must_work(night.urldiff("report", &merged)?.args(["--format", "markdown"]))?)?;
    tell_fixes(night, &merged)?;
    for (file, options) in REPORTS {
        must_work(
            night
                .urldiff("report", &merged)?
                .arg("--format")
                .args(options)
                .arg("--out")
                .arg(night.out().join(file)),
        )?;
    }
    keep_corpus(night, &merged)?;
    folders::remove(&night.state.join("shards"))?;
    remark(format_args!("The report is {}", night.out().join("report.html").display()));
    if exit == Exit::Found {
        remark(format_args!(
            "To show or accept a finding here, first run: urldiff merge {}",
            merged.display()
        ));
    }
    Ok(exit)
}

/// A shard counts only if it was one of this many.
fn finished(shards: &[PathBuf], count: usize) -> usize {
    let share =
        |shard: &PathBuf| argument_values::shard(fs::read_to_string(shard.join(FINISHED)).ok()?.trim()).ok();
    let shares = shards.iter().filter_map(share).filter(|share| share.step == count);
    shares.map(|share| share.first).collect::<BTreeSet<_>>().len()
}

fn tell_fixes(night: &Night, merged: &Path) -> Result<()> {
    let (committed, tonight) = (Catalog::open(&night.catalog)?, Catalog::open(&Folder(merged.into()))?);
    let is_fixed = |catalog: &Catalog, id: &str| {
        catalog.get(id).is_some_and(|record| catalog.status(record) == Status::Fixed)
    };
    let ids = committed.records().map(|record| &record.finding.id);
    let count = ids.filter(|id| is_fixed(&tonight, id) && !is_fixed(&committed, id)).count();
    if count > 0 {
        let text = format!(
            "Fixed since your catalog was committed: {}. `urldiff check` records that.",
            counted(count, "finding")
        );
        remark(&text);
        night.summarize(&format!("\n**{text}**\n"))?;
    }
    Ok(())
}

/// With the witnesses, the next night meets each new finding again until it is fixed or accepted.
fn keep_corpus(night: &Night, merged: &Path) -> Result<()> {
    let target = night.target.as_ref().map(|target| format!("--target={target}"));
    must_work(
        night.urldiff("shrink", merged)?.args(night.engine_options()).args(target).stdout(Stdio::inherit()),
    )?;
    let (results, kept) = (Folder(merged.into()), night.state.join("kept"));
    folders::make_anew(&kept)?;
    folders::copy(&merged.join("corpus"), &kept.join("corpus"), &|path| {
        path != results.spools() && path != results.flood_marks()
    })?;
    Ok(folders::remove(&results.work())?)
}
