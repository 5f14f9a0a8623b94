//! With `poll`, a reply needs no hand-over between threads, which costs more than most parses.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, Read, Write};
use std::process::{ChildStdin, ChildStdout};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, poll};

use super::arrival::{Arrival, CHUNK};

pub(in crate::parsers::worker) struct Pipes {
    input: Option<ChildStdin>,
    unsent: VecDeque<u8>,
    output: ChildStdout,
    chunk: Vec<u8>,
}

impl Pipes {
    pub(crate) fn new(input: ChildStdin, output: ChildStdout) -> io::Result<Self> {
        rustix::io::ioctl_fionbio(&input, true)?;
        Ok(Self { input: Some(input), unsent: VecDeque::new(), output, chunk: vec![0; CHUNK] })
    }

    pub(crate) fn send(&mut self, bytes: Vec<u8>) {
        self.unsent.extend(bytes);
        self.write_some();
    }

    pub(crate) fn close_input(&mut self) {
        self.input = None;
    }

    pub(crate) fn read(&mut self, into: &mut Vec<u8>, patience: Duration) -> Arrival {
        let mut waits = vec![PollFd::new(&self.output, PollFlags::IN)];
        let writable = self.input.as_ref().filter(|_| !self.unsent.is_empty());
        waits.extend(writable.map(|input| PollFd::new(input, PollFlags::OUT)));
        let is_readable =
            poll(&mut waits, patience.try_into().ok().as_ref()).is_ok() && !waits[0].revents().is_empty();
        self.write_some();
        match is_readable.then(|| self.output.read(&mut self.chunk)) {
            None => Arrival::Nothing,
            Some(Ok(length @ 1..)) => {
                into.extend_from_slice(&self.chunk[..length]);
                Arrival::Bytes
            }
            Some(_) => Arrival::End,
        }
    }

    fn write_some(&mut self) {
        let Some(input) = self.input.as_mut().filter(|_| !self.unsent.is_empty()) else { return };
        match input.write(self.unsent.make_contiguous()) {
            Ok(length) => drop(self.unsent.drain(..length)),
            Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {}
            // A process that has gone is noticed when its reply is due.
            Err(_) => self.unsent.clear(),
        }
    }
}
