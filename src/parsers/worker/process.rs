//! A child process that is talked to in lines, with limits on the wait for each and on its length.

use std::ffi::OsString;
use std::io::{self, Read};
use std::process::{Child, ChildStderr, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use super::kill_on_exit::KillOnExit;
use super::pipes::{Arrival, Pipes};

const KEPT_OF_ERRORS: usize = 2000;

pub(super) struct Process {
    child: Child,
    killer: KillOnExit,
    pipes: Pipes,
    /// What has been read, and from where on it has not been handed out.
    output: Vec<u8>,
    start: usize,
    errors: Arc<Mutex<Vec<u8>>>,
    error_reader: thread::JoinHandle<()>,
}

/// Why no line came.
pub(super) enum Silence {
    /// The process ended, in this way.
    Ended(String),
    TimedOut,
    TooLong,
}

impl Process {
    pub(super) fn start(words: &[OsString], variables: &[(&str, &str)]) -> io::Result<Self> {
        let mut command = Command::new(&words[0]);
        command.envs(variables.iter().copied());
        command.args(&words[1..]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let killer = KillOnExit::watch(&mut command)?;
        let mut child = command.spawn()?;
        let piped = "all three are piped";
        let pipes = Pipes::new(child.stdin.take().expect(piped), child.stdout.take().expect(piped))?;
        let errors = Arc::new(Mutex::new(Vec::new()));
        let error_reader = keep_end(child.stderr.take().expect(piped), Arc::clone(&errors));
        Ok(Self { child, killer, pipes, output: Vec::new(), start: 0, errors, error_reader })
    }

    /// Never blocks, so replies are read while a long batch is still being written.
    pub(super) fn send(&mut self, text: String) {
        self.pipes.send(text.into_bytes());
    }

    pub(super) fn close_input(&mut self) {
        self.pipes.close_input();
    }

    pub(super) fn receive(&mut self, patience: Duration, longest: usize) -> Result<String, Silence> {
        let (mut deadline, mut searched) = (None, 0);
        loop {
            let unread = &self.output[self.start..];
            if let Some(end) = memchr::memchr(b'\n', &unread[searched..]).map(|at| searched + at) {
                self.start += end + 1;
                return Ok(text_of(unread[..end].trim_ascii_end()));
            }
            searched = unread.len();
            if searched > longest {
                return Err(Silence::TooLong);
            }
            self.output.drain(..std::mem::take(&mut self.start));
            let left = deadline
                .get_or_insert_with(|| Instant::now() + patience)
                .saturating_duration_since(Instant::now());
            match self.pipes.read(&mut self.output, left) {
                Arrival::Nothing if left.is_zero() => return Err(Silence::TimedOut),
                Arrival::Bytes | Arrival::Nothing => {}
                Arrival::End => {
                    // Its output closes a moment before it has a status.
                    wait_briefly(|| !matches!(self.child.try_wait(), Ok(None)));
                    return Err(Silence::Ended(self.stop()));
                }
            }
        }
    }

    /// The start of what it has written and nobody has asked for yet.
    pub(super) fn unread(&mut self) -> Option<String> {
        self.pipes.read(&mut self.output, Duration::ZERO);
        let line = self.output[self.start..].split_inclusive(|&byte| byte == b'\n').next()?;
        Some(text_of(line[..line.len().min(1000)].trim_ascii_end()))
    }

    pub(super) fn cpu_time(&self) -> Result<Duration, String> {
        super::cpu_time::of_group(self.killer.group())
    }

    /// Stops it, and gives the end of its standard error.
    pub(super) fn last_words(mut self) -> String {
        self.stop();
        wait_briefly(|| self.error_reader.is_finished());
        text_of(self.errors.lock().expect("no holder panics").trim_ascii())
    }

    fn stop(&mut self) -> String {
        let _ = self.child.kill();
        self.killer.kill_now();
        self.child.wait().map_or_else(|error| error.to_string(), |status| status.to_string())
    }
}

/// The lossy conversion is slow, and seldom needed.
fn text_of(bytes: &[u8]) -> String {
    std::str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes).into_owned(), str::to_owned)
}

fn keep_end(mut errors: ChildStderr, kept: Arc<Mutex<Vec<u8>>>) -> thread::JoinHandle<()> {
    thread::spawn(move || {
        let mut buffer = vec![0; 1 << 16];
        while let Ok(length @ 1..) = errors.read(&mut buffer) {
            let mut kept = kept.lock().expect("no holder panics");
            kept.extend_from_slice(&buffer[..length]);
            let excess = kept.len().saturating_sub(KEPT_OF_ERRORS);
            kept.drain(..excess);
        }
    })
}

fn wait_briefly(mut is_done: impl FnMut() -> bool) {
    for _ in (0..100).take_while(|_| !is_done()) {
        thread::sleep(Duration::from_millis(2));
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.stop();
    }
}
