//! The basic URL parser, without a state override.
//!
//! As in the standard, it is a state machine. A state there takes one code point on each run, and
//! collects them in a buffer. A state here takes the whole buffer at once, and returns the next state.

use std::borrow::Cow;

use super::host::{self, DomainParser};
use super::url::{Failure, Url, default_port, is_double_dot, is_single_dot};
use super::{drive, percent, uts46};

pub(crate) fn parse(input: &str, base: Option<&Url>) -> Result<Url, Failure> {
    let mut parser = Parser { url: Url::default(), base, input: &remove_whitespace(input) };
    let mut state = State::Scheme;
    while state != State::End {
        state = parser.run(state, |domain| host::parse_domain(domain, uts46::to_ascii))?;
    }
    Ok(parser.url)
}

/// Steps 1 to 3, which come before the state machine.
pub(crate) fn remove_whitespace(input: &str) -> Cow<'_, str> {
    remove_tabs(input.trim_matches(is_c0_or_space))
}

/// Newlines go too.
pub(crate) fn remove_tabs(input: &str) -> Cow<'_, str> {
    let has_any = input.bytes().any(|byte| is_tab_or_newline(byte.into()));
    if has_any { input.replace(is_tab_or_newline, "").into() } else { input.into() }
}

pub(crate) fn is_c0_or_space(c: char) -> bool {
    c <= ' '
}

pub(crate) fn is_tab_or_newline(c: char) -> bool {
    matches!(c, '\t' | '\n' | '\r')
}

/// The first colon outside brackets.
pub(crate) fn port_colon(host_and_port: &str) -> Option<usize> {
    let mut inside_brackets = false;
    host_and_port.bytes().position(|byte| {
        inside_brackets = byte == b'[' || inside_brackets && byte != b']';
        byte == b':' && !inside_brackets
    })
}

/// The states, in the order of the standard. Those that cannot be entered without a base carry it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum State<'a> {
    Scheme,
    NoScheme,
    Relative(&'a Url),
    RelativeSlash(&'a Url),
    SpecialAuthorityIgnoreSlashes,
    Authority,
    Host,
    Port,
    File,
    FileSlash,
    FileHost,
    PathStart,
    Path,
    OpaquePath,
    Query,
    Fragment,
    End,
}

/// The state to enter next, unless the parser fails.
pub(crate) type Next<'a> = Result<State<'a>, Failure>;

pub(crate) struct Parser<'a> {
    pub url: Url,
    pub base: Option<&'a Url>,
    /// The input from the pointer on.
    pub input: &'a str,
}

impl<'a> Parser<'a> {
    /// Runs one state.
    pub(crate) fn run(&mut self, state: State<'a>, parse_domain: impl DomainParser) -> Next<'a> {
        Ok(match state {
            State::Scheme => self.scheme_state(),
            State::NoScheme => self.no_scheme_state()?,
            State::Relative(base) => self.relative_state(base),
            State::RelativeSlash(base) => self.relative_slash_state(base),
            State::SpecialAuthorityIgnoreSlashes => self.special_authority_ignore_slashes_state(),
            State::Authority => self.authority_state()?,
            State::Host => self.host_state(parse_domain)?,
            State::Port => self.port_state()?,
            State::File => self.file_state(),
            State::FileSlash => self.file_slash_state(),
            State::FileHost => self.file_host_state(parse_domain)?,
            State::PathStart => self.path_start_state(),
            State::Path => self.path_state(),
            State::OpaquePath => self.opaque_path_state(),
            State::Query => self.query_state(),
            State::Fragment => self.fragment_state(),
            State::End => State::End,
        })
    }

    /// The scheme start and scheme states, with the three that only count the slashes after a scheme.
    fn scheme_state(&mut self) -> State<'a> {
        let is_scheme_byte = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'-' | b'.');
        let (buffer, rest) = self.input.split_at(self.input.bytes().take_while(is_scheme_byte).count());
        if !buffer.starts_with(|c: char| c.is_ascii_alphabetic()) || !rest.starts_with(':') {
            return State::NoScheme;
        }
        self.url.scheme = buffer.to_ascii_lowercase();
        self.input = &rest[1..];
        if self.url.is_file() {
            State::File
        } else if self.url.is_special() {
            match self.base {
                // The special relative or authority state.
                Some(base) if base.scheme == self.url.scheme && !self.input.starts_with("//") => {
                    State::Relative(base)
                }
                // The special authority slashes state goes on alike, with or without its slashes.
                _ => State::SpecialAuthorityIgnoreSlashes,
            }
        } else if self.skip(b'/') {
            // The path or authority state.
            if self.skip(b'/') { State::Authority } else { State::Path }
        } else {
            State::OpaquePath
        }
    }

    pub(crate) fn no_scheme_state(&mut self) -> Next<'a> {
        let base = match self.base {
            Some(base) if !base.has_opaque_path || self.input.starts_with('#') => base,
            _ => return Err("missing-scheme-non-relative-URL"),
        };
        if base.has_opaque_path {
            self.url = Url { fragment: None, ..base.clone() };
            return Ok(self.query_or_fragment());
        }
        Ok(if base.is_file() { State::File } else { State::Relative(base) })
    }

    pub(crate) fn relative_state(&mut self, base: &'a Url) -> State<'a> {
        self.url.scheme.clone_from(&base.scheme);
        if self.skip_slash() {
            return State::RelativeSlash(base);
        }
        self.url = Url { fragment: None, ..base.clone() };
        if self.is_at_end_of_path() {
            return self.query_or_fragment();
        }
        self.url.query = None;
        self.url.shorten_path();
        State::Path
    }

    fn relative_slash_state(&mut self, base: &Url) -> State<'a> {
        if self.skip_slash() {
            return if self.url.is_special() {
                State::SpecialAuthorityIgnoreSlashes
            } else {
                State::Authority
            };
        }
        self.url = Url { path: String::new(), query: None, fragment: None, ..base.clone() };
        State::Path
    }

    fn special_authority_ignore_slashes_state(&mut self) -> State<'a> {
        self.input = self.input.trim_start_matches(['/', '\\']);
        State::Authority
    }

    pub(crate) fn authority_state(&mut self) -> Next<'a> {
        if let Some((userinfo, host_and_port)) = self.segment().rsplit_once('@') {
            if host_and_port.is_empty() {
                return Err("host-missing");
            }
            let (username, password) = userinfo.split_once(':').unwrap_or((userinfo, ""));
            self.url.username = percent::encode(username, &percent::USERINFO);
            self.url.password = percent::encode(password, &percent::USERINFO);
            self.take(userinfo.len() + 1);
        }
        Ok(State::Host)
    }

    fn host_state(&mut self, parse_domain: impl DomainParser) -> Next<'a> {
        let host_and_port = self.segment();
        let colon = port_colon(host_and_port);
        let buffer = self.take(colon.unwrap_or(host_and_port.len()));
        if buffer.is_empty() && (colon.is_some() || self.url.is_special()) {
            return Err("host-missing");
        }
        self.url.host = Some(host::parse(buffer, !self.url.is_special(), parse_domain)?);
        Ok(if self.skip(b':') { State::Port } else { State::PathStart })
    }

    fn port_state(&mut self) -> Next<'a> {
        let buffer = self.take_segment();
        if !buffer.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err("port-invalid");
        }
        if !buffer.is_empty() {
            let port = Some(buffer.parse().map_err(|_| "port-out-of-range")?);
            self.url.port = if port == default_port(self.url.scheme.as_bytes()) { None } else { port };
        }
        Ok(State::PathStart)
    }

    pub(crate) fn file_state(&mut self) -> State<'a> {
        self.url.scheme = "file".to_owned();
        self.url.host = Some(String::new());
        if self.skip_slash() {
            return State::FileSlash;
        }
        if let Some(base) = self.file_base() {
            self.url.host.clone_from(&base.host);
            self.url.path.clone_from(&base.path);
            if self.is_at_end_of_path() {
                self.url.query.clone_from(&base.query);
                return self.query_or_fragment();
            } else if drive::starts_with_letter(self.input.as_bytes()) {
                self.url.path.clear();
            } else {
                self.url.shorten_path();
            }
        }
        State::Path
    }

    pub(crate) fn file_slash_state(&mut self) -> State<'a> {
        if self.skip_slash() {
            return State::FileHost;
        }
        if let Some(base) = self.file_base() {
            self.url.host.clone_from(&base.host);
            if !drive::starts_with_letter(self.input.as_bytes())
                && let Some(root) = drive::root(base.path.as_bytes())
            {
                self.url.path.push_str(&base.path[..root.len()]);
            }
        }
        State::Path
    }

    fn file_host_state(&mut self, parse_domain: impl DomainParser) -> Next<'a> {
        if drive::is_letter(self.segment().as_bytes()) {
            return Ok(State::Path);
        }
        let buffer = self.take_segment();
        if !buffer.is_empty() {
            let host = host::parse(buffer, false, parse_domain)?;
            self.url.host = Some(if host == "localhost" { String::new() } else { host });
        }
        Ok(State::PathStart)
    }

    pub(crate) fn path_start_state(&mut self) -> State<'a> {
        if !self.url.is_special() && self.is_at_end_of_path() {
            return self.query_or_fragment();
        }
        self.skip_slash();
        State::Path
    }

    fn path_state(&mut self) -> State<'a> {
        let buffer = self.take_segment();
        let is_last = !self.skip_slash();
        if is_double_dot(buffer.as_bytes()) {
            self.url.shorten_path();
            if is_last {
                self.url.append_segment("");
            }
        } else if !is_single_dot(buffer.as_bytes()) {
            self.url.append_segment(buffer);
        } else if is_last {
            self.url.append_segment("");
        }
        if is_last { self.query_or_fragment() } else { State::Path }
    }

    pub(crate) fn opaque_path_state(&mut self) -> State<'a> {
        self.url.has_opaque_path = true;
        self.url.path = percent::encode(self.take_until(&['?', '#']), &percent::C0_CONTROL);
        if self.url.path.ends_with(' ') && !self.input.is_empty() {
            self.url.path.pop();
            self.url.path.push_str("%20");
        }
        self.query_or_fragment()
    }

    fn query_state(&mut self) -> State<'a> {
        let set = if self.url.is_special() { &percent::SPECIAL_QUERY } else { &percent::QUERY };
        self.url.query = Some(percent::encode(self.take_until(&['#']), set));
        if self.skip(b'#') { State::Fragment } else { State::End }
    }

    fn fragment_state(&mut self) -> State<'a> {
        self.url.fragment = Some(percent::encode(self.input, &percent::FRAGMENT));
        State::End
    }

    /// The state that follows the path. The pointer is at the end of the input, at `?` or at `#`.
    pub(crate) fn query_or_fragment(&mut self) -> State<'a> {
        if self.skip(b'?') {
            return State::Query;
        }
        if self.skip(b'#') { State::Fragment } else { State::End }
    }

    pub(crate) fn is_at_end_of_path(&self) -> bool {
        self.input.is_empty() || self.input.starts_with(['?', '#'])
    }

    pub(crate) fn file_base(&self) -> Option<&'a Url> {
        self.base.filter(|base| base.is_file())
    }

    /// Moves the pointer past this ASCII character, if it points at one.
    fn skip(&mut self, c: u8) -> bool {
        let is_there = self.input.as_bytes().first() == Some(&c);
        if is_there {
            self.take(1);
        }
        is_there
    }

    /// Moves the pointer past a `/`, or past a `\` if the URL is special.
    pub(crate) fn skip_slash(&mut self) -> bool {
        self.skip(b'/') || self.url.is_special() && self.skip(b'\\')
    }

    /// Moves the pointer on by so many bytes, and returns them.
    pub(crate) fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.input.split_at(length);
        self.input = rest;
        taken
    }

    pub(crate) fn take_until(&mut self, ends: &[char]) -> &'a str {
        self.take(self.input.find(ends).unwrap_or(self.input.len()))
    }

    pub(crate) fn take_segment(&mut self) -> &'a str {
        self.take(self.segment().len())
    }

    /// The input from the pointer up to the code point that ends an authority or a path segment.
    pub(crate) fn segment(&self) -> &'a str {
        let is_end = |byte| matches!(byte, b'/' | b'?' | b'#') || byte == b'\\' && self.url.is_special();
        &self.input[..self.input.bytes().position(is_end).unwrap_or(self.input.len())]
    }
}
