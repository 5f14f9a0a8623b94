//! A child process that is talked to in lines, with limits on the wait for each and on its length.

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use super::tether::Tether;

/// An empty pipe takes this much without blocking.
const PIPE_ROOM: usize = 4096;
const KEPT_OF_ERRORS: usize = 2000;

pub(super) struct Process {
    child: Child,
    tether: Tether,
    input: Option<Arc<ChildStdin>>,
    chunks: Receiver<Vec<u8>>,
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
    pub(super) fn start(words: &[OsString]) -> io::Result<Self> {
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let tether = Tether::tie(&mut command)?;
        let mut child = command.spawn()?;
        let (sender, chunks) = mpsc::sync_channel(4);
        drain(child.stdout.take().expect("stdout is piped"), move |chunk| {
            sender.send(chunk.to_vec()).is_ok()
        });
        let errors = Arc::new(Mutex::new(Vec::new()));
        let kept = Arc::clone(&errors);
        let error_reader = drain(child.stderr.take().expect("stderr is piped"), move |chunk| {
            let mut kept = kept.lock().expect("no holder panics");
            kept.extend_from_slice(chunk);
            let excess = kept.len().saturating_sub(KEPT_OF_ERRORS);
            kept.drain(..excess);
            true
        });
        let input = child.stdin.take().map(Arc::new);
        Ok(Self { child, tether, input, chunks, output: Vec::new(), start: 0, errors, error_reader })
    }

    /// Never blocks, so replies are read while a long batch is still being written.
    pub(super) fn send(&mut self, text: String) {
        let Some(input) = self.input.clone() else { return };
        let fits = text.len() <= PIPE_ROOM;
        // A process that has gone is noticed when its reply is due.
        let write = move || drop((&*input).write_all(text.as_bytes()));
        if fits { write() } else { drop(thread::spawn(write)) }
    }

    pub(super) fn close_input(&mut self) {
        self.input = None;
    }

    pub(super) fn receive(&mut self, patience: Duration, longest: usize) -> Result<String, Silence> {
        let deadline = Instant::now() + patience;
        let mut searched = 0;
        loop {
            let unread = &self.output[self.start..];
            if let Some(end) = memchr::memchr(b'\n', &unread[searched..]).map(|at| searched + at) {
                self.start += end + 1;
                return Ok(String::from_utf8_lossy(unread[..end].trim_ascii_end()).into_owned());
            }
            searched = unread.len();
            if searched > longest {
                return Err(Silence::TooLong);
            }
            self.output.drain(..std::mem::take(&mut self.start));
            match self.chunks.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(chunk) => self.output.extend(chunk),
                Err(RecvTimeoutError::Timeout) => return Err(Silence::TimedOut),
                Err(RecvTimeoutError::Disconnected) => {
                    // Its output closes a moment before it has a status.
                    wait_briefly(|| !matches!(self.child.try_wait(), Ok(None)));
                    return Err(Silence::Ended(self.stop()));
                }
            }
        }
    }

    /// The start of what it has written and nobody has asked for yet.
    pub(super) fn unread(&mut self) -> Option<String> {
        self.output.extend(self.chunks.try_recv().unwrap_or_default());
        let line = self.output[self.start..].split_inclusive(|&byte| byte == b'\n').next()?;
        Some(String::from_utf8_lossy(line[..line.len().min(1000)].trim_ascii_end()).into_owned())
    }

    /// Stops it, and gives the end of its standard error.
    pub(super) fn last_words(mut self) -> String {
        self.stop();
        wait_briefly(|| self.error_reader.is_finished());
        String::from_utf8_lossy(self.errors.lock().expect("no holder panics").trim_ascii()).into_owned()
    }

    fn stop(&mut self) -> String {
        let _ = self.child.kill();
        self.tether.cut();
        self.child.wait().map_or_else(|error| error.to_string(), |status| status.to_string())
    }
}

/// Hands each chunk on in a thread of its own, until the stream ends or `take` declines.
fn drain(
    mut stream: impl Read + Send + 'static,
    take: impl Fn(&[u8]) -> bool + Send + 'static,
) -> thread::JoinHandle<()> {
    thread::spawn(move || {
        let mut buffer = vec![0; 1 << 16];
        while stream.read(&mut buffer).is_ok_and(|length| length > 0 && take(&buffer[..length])) {}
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
