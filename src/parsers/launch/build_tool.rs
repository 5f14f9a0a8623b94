//! Runs a compiler, cargo or git.

use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail};

const LINES_SHOWN: usize = 20;

/// Told what is about to take a while.
pub(crate) type Announce<'a> = &'a (dyn Fn(&str) + Sync);

/// Its standard output and its standard error. If it fails, the error quotes it.
pub(super) fn run(command: &mut Command) -> Result<[String; 2]> {
    let program = command.get_program().display().to_string();
    let output = command.stdin(Stdio::null()).output().with_context(|| format!("cannot start {program}"))?;
    let [out, errors] =
        [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes).trim().to_owned());
    if !output.status.success() {
        let lines: Vec<&str> = errors.lines().take(LINES_SHOWN).collect();
        bail!("{program} failed ({}). It said:\n{}", output.status, lines.join("\n"));
    }
    Ok([out, errors])
}
