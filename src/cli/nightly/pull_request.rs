//! The job for a pull request: `replay`, and `diff` of the parser before and after.

use std::fs;
use std::process::Command;

use anyhow::Result;

use super::folders;
use super::night::{Night, judged, options_from, variable};
use crate::cli::exit::{Exit, bad_input};
use crate::cli::output::print;

pub(in crate::cli) fn run(night: &Night) -> Result<Exit> {
    let sides = match (variable("OLD"), variable("NEW")) {
        (Some(_), None) | (None, Some(_)) => return Err(bad_input("OLD and NEW must be set together")),
        (old, new) => old.zip(new),
    };
    let results = night.out().join("results");
    folders::make_anew(&night.out())?;
    night.start_from_catalog(&results)?;
    let mut exit = Exit::NothingNew;
    // With no catalog yet there is nothing to replay, which fails the job unless it has a diff to do.
    if night.catalog.reports().is_dir() || sides.is_none() {
        exit = summarized(night, "replay", night.urldiff("replay", &results)?.arg("--brief"))?;
    } else {
        fs::write(night.out().join("replay.txt"), "")?;
    }
    if let Some((old, new)) = sides {
        let mut diff = night.urldiff("diff", &results)?;
        diff.args(["--fail-on", "regression", "--time", &variable("TIME").unwrap_or("1m".to_owned())]);
        exit = exit.max(summarized(
            night,
            "diff",
            diff.args(options_from(&[("RUNS", "--runs"), ("SEED", "--seed")])).args([old, new]),
        )?);
    }
    Ok(exit)
}

fn summarized(night: &Night, name: &str, command: &mut Command) -> Result<Exit> {
    let (exit, printed) = judged(command)?;
    print(&printed)?;
    fs::write(night.out().join(format!("{name}.txt")), &printed)?;
    // Indented, the text stays text in Markdown.
    night.summarize(&format!("## urldiff {name}\n\n{}\n", textwrap::indent(&printed, "    ")))?;
    Ok(exit)
}
