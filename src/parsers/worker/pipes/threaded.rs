//! Where there is no `poll`: a thread for each direction.

use std::io::{self, Read, Write};
use std::process::{ChildStdin, ChildStdout};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use super::arrival::{Arrival, CHUNK};

pub(in crate::parsers::worker) struct Pipes {
    input: Option<Sender<Vec<u8>>>,
    output: Receiver<Vec<u8>>,
}

impl Pipes {
    pub(crate) fn new(mut input: ChildStdin, mut output: ChildStdout) -> io::Result<Self> {
        let ((to_writer, unsent), (from_reader, chunks)) =
            (mpsc::channel::<Vec<u8>>(), mpsc::sync_channel(4));
        thread::spawn(move || unsent.iter().try_for_each(|bytes| input.write_all(&bytes)));
        thread::spawn(move || {
            let mut chunk = vec![0; CHUNK];
            while output
                .read(&mut chunk)
                .is_ok_and(|length| length > 0 && from_reader.send(chunk[..length].to_vec()).is_ok())
            {
            }
        });
        Ok(Self { input: Some(to_writer), output: chunks })
    }

    pub(crate) fn send(&mut self, bytes: Vec<u8>) {
        // A process that has gone is noticed when its reply is due.
        let _ = self.input.as_ref().map(|input| input.send(bytes));
    }

    pub(crate) fn close_input(&mut self) {
        self.input = None;
    }

    pub(crate) fn read(&mut self, into: &mut Vec<u8>, patience: Duration) -> Arrival {
        match self.output.recv_timeout(patience) {
            Ok(chunk) => {
                into.extend(chunk);
                Arrival::Bytes
            }
            Err(RecvTimeoutError::Timeout) => Arrival::Nothing,
            Err(RecvTimeoutError::Disconnected) => Arrival::End,
        }
    }
}
