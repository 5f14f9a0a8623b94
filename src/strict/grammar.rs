//! The grammar of RFC 3986, in one forward pass.

use super::charset::{ALPHA, Charset, DIGIT, PATH, QUERY, REG_NAME, SCHEME, SEGMENT_NC, USERINFO};
use super::parts::Parts;
use super::percent::escape_at;
use super::{Error, ErrorKind, ip};

/// A position in the input and the components before it. Methods are named for productions.
pub(super) struct Cursor<'a> {
    input: &'a [u8],
    at: usize,
    pub parts: Parts<'a>,
    allows_zone: bool,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(input: &'a [u8]) -> Self {
        Self { input, at: 0, parts: Parts::default(), allows_zone: false }
    }

    pub(super) fn allowing_zone(self) -> Self {
        Self { allows_zone: true, ..self }
    }

    #[inline]
    pub(super) fn uri_reference(&mut self) -> Result<(), Error> {
        if self.scheme() || self.at == 0 && self.input.starts_with(b"//") {
            self.hier_part()?;
        } else {
            // What looked like a scheme is the start of the first segment.
            self.escaped_run(&SEGMENT_NC)?;
            if self.peek() == Some(b':') {
                return Err(self.error(ErrorKind::ColonInFirstSegment));
            }
            self.escaped_run(&PATH)?;
            self.parts.path = self.since(0);
        }
        self.query()?;
        self.fragment()
    }

    fn scheme(&mut self) -> bool {
        if !self.peek().is_some_and(|byte| ALPHA.contains(byte)) {
            return false;
        }
        let scheme = self.run(&SCHEME);
        let found = self.eat(b':');
        self.parts.scheme = found.then_some(scheme);
        found
    }

    pub(super) fn required_scheme(&mut self) -> Result<(), Error> {
        if self.scheme() { Ok(()) } else { Err(self.error(ErrorKind::MissingScheme)) }
    }

    pub(super) fn hier_part(&mut self) -> Result<(), Error> {
        if self.input[self.at..].starts_with(b"//") {
            self.at += 2;
            self.authority()?;
        }
        self.path()
    }

    /// Reads `host [":" port]`, and only if that does not end the authority takes it for the
    /// start of a userinfo, whose characters include theirs.
    fn authority(&mut self) -> Result<(), Error> {
        let start = self.at;
        self.host()?;
        self.port();
        if self.at_authority_end() {
            return Ok(());
        }
        let not_host_and_port = self.stray_byte_in_authority();
        if self.input[start] == b'[' {
            return Err(not_host_and_port);
        }
        self.escaped_run(&USERINFO)?;
        self.parts.userinfo = Some(self.since(start));
        if self.at_authority_end() {
            return Err(not_host_and_port);
        }
        if !self.eat(b'@') {
            return Err(self.error(ErrorKind::InvalidByte));
        }
        self.host()?;
        self.port();
        if self.at_authority_end() { Ok(()) } else { Err(self.stray_byte_in_authority()) }
    }

    fn at_authority_end(&self) -> bool {
        matches!(self.peek(), None | Some(b'/' | b'?' | b'#'))
    }

    fn stray_byte_in_authority(&self) -> Error {
        self.error(match self.parts.port {
            Some(_) => ErrorKind::InvalidPort,
            None => ErrorKind::InvalidByte,
        })
    }

    /// An `IPv4address` is also a `reg-name`, so it needs no rule of its own here.
    pub(super) fn host(&mut self) -> Result<(), Error> {
        let start = self.at;
        if self.peek() == Some(b'[') {
            let end = ip::literal_end(self.input, start, self.allows_zone);
            self.at = end.map_err(|offset| Error::new(ErrorKind::InvalidIpLiteral, offset))?;
        } else {
            self.escaped_run(&REG_NAME)?;
        }
        self.parts.host = Some(self.since(start));
        Ok(())
    }

    pub(super) fn port(&mut self) -> bool {
        self.parts.port = self.eat(b':').then(|| self.run(&DIGIT));
        self.parts.port.is_some()
    }

    pub(super) fn path(&mut self) -> Result<(), Error> {
        self.parts.path = self.escaped_run(&PATH)?;
        Ok(())
    }

    pub(super) fn query(&mut self) -> Result<(), Error> {
        if self.eat(b'?') {
            self.parts.query = Some(self.escaped_run(&QUERY)?);
        }
        Ok(())
    }

    pub(super) fn fragment(&mut self) -> Result<(), Error> {
        if self.eat(b'#') {
            self.parts.fragment = Some(self.escaped_run(&QUERY)?);
        }
        Ok(())
    }

    /// The input, if all of it has been read.
    #[inline]
    pub(super) fn end(&self) -> Result<&'a [u8], Error> {
        match self.peek() {
            None => Ok(self.input),
            Some(_) => Err(self.error(ErrorKind::InvalidByte)),
        }
    }

    #[inline]
    fn run(&mut self, set: &Charset) -> &'a [u8] {
        let start = self.at;
        self.at = set.skip(self.input, start);
        self.since(start)
    }

    /// A run of the set's bytes and of `pct-encoded`.
    #[inline]
    fn escaped_run(&mut self, set: &Charset) -> Result<&'a [u8], Error> {
        let start = self.at;
        loop {
            self.run(set);
            if self.peek() != Some(b'%') {
                return Ok(self.since(start));
            }
            if escape_at(self.input, self.at).is_none() {
                return Err(self.error(ErrorKind::InvalidEscape));
            }
            self.at += 3;
        }
    }

    pub(super) fn peek(&self) -> Option<u8> {
        self.input.get(self.at).copied()
    }

    fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        self.at += usize::from(found);
        found
    }

    fn since(&self, start: usize) -> &'a [u8] {
        &self.input[start..self.at]
    }

    pub(super) fn error(&self, kind: ErrorKind) -> Error {
        Error::new(kind, self.at)
    }
}
