//! Supervises one libFuzzer process, from its start to its end.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::schedule::POLL;
use crate::fuzz_target::progress::Progress;

const LOG_LINES: usize = 30;
const GRACE: Duration = Duration::from_secs(5);

pub(super) struct Ending {
    pub progress: Progress,
    /// The end of its log, if it did not end well.
    pub failure: Option<String>,
}

/// Closing the process's standard input tells it to stop.
pub(super) fn supervise(
    mut command: Command,
    is_over: impl Fn() -> bool,
    report: impl Fn(Progress) + Sync,
) -> Result<Ending> {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    // Ctrl-C is for the supervisor, which then stops its processes in order.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let mut child =
        command.spawn().with_context(|| format!("cannot start {}", command.get_program().display()))?;
    let (output, errors) =
        (child.stdout.take().expect("stdout is piped"), child.stderr.take().expect("stderr is piped"));
    std::thread::scope(|scope| {
        let progress = scope.spawn(|| {
            let lines = BufReader::new(output).split(b'\n').map_while(Result::ok);
            lines
                .filter_map(|line| serde_json::from_slice(&line).ok())
                .inspect(|&progress| report(progress))
                .last()
        });
        let log = scope.spawn(|| {
            let mut log = VecDeque::new();
            for line in BufReader::new(errors).split(b'\n').map_while(Result::ok) {
                log.drain(..log.len().saturating_sub(LOG_LINES));
                log.push_back(String::from_utf8_lossy(&line).into_owned());
            }
            Vec::from(log).join("\n")
        });
        let mut told_to_stop = None;
        let status = loop {
            if let Some(status) = child.try_wait()? {
                break status;
            }
            if is_over() {
                drop(child.stdin.take());
                if told_to_stop.get_or_insert_with(Instant::now).elapsed() > GRACE {
                    child.kill()?;
                }
            }
            std::thread::sleep(POLL / 4);
        };
        let (progress, log) =
            (progress.join().ok().flatten().unwrap_or_default(), log.join().unwrap_or_default());
        let failed = !status.success() && (told_to_stop.is_none() || status.code().is_some());
        Ok(Ending { progress, failure: failed.then(|| format!("{log}\n{status}")) })
    })
}
