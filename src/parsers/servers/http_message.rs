//! Just enough of HTTP/1.1. A parser of it would refuse the very request lines that are of interest.

use std::io::{self, BufRead, Read};

const LONGEST: u64 = 1 << 20;

pub(super) struct Message {
    pub first_line: Vec<u8>,
    headers: Vec<Vec<u8>>,
    pub body: Vec<u8>,
}

impl Message {
    pub(super) fn read(stream: &mut impl BufRead) -> io::Result<Self> {
        let mut stream = stream.take(LONGEST);
        let mut next_line = || {
            let mut line = Vec::new();
            stream.read_until(b'\n', &mut line)?;
            line.strip_suffix(b"\r\n").map(Vec::from).ok_or(io::Error::from(io::ErrorKind::UnexpectedEof))
        };
        let mut message = Self { first_line: next_line()?, headers: Vec::new(), body: Vec::new() };
        while let line @ [_, ..] = &next_line()?[..] {
            message.headers.push(line.to_vec());
        }
        let length = message
            .header("content-length")
            .and_then(|digits| std::str::from_utf8(digits).ok()?.parse().ok());
        stream.take(length.unwrap_or(0)).read_to_end(&mut message.body)?;
        Ok(message)
    }

    pub(super) fn header(&self, name: &str) -> Option<&[u8]> {
        self.headers.iter().find_map(|line| {
            let (key, value) = line.split_at(memchr::memchr(b':', line)?);
            key.eq_ignore_ascii_case(name.as_bytes()).then(|| value[1..].trim_ascii())
        })
    }

    /// What stands between the first space of the first line and its last.
    pub(super) fn target(&self) -> &[u8] {
        let spaces = memchr::memchr(b' ', &self.first_line).zip(memchr::memrchr(b' ', &self.first_line));
        spaces.and_then(|(first, last)| self.first_line.get(first + 1..last)).unwrap_or_default()
    }
}
