//! The basic URL parser, without a state override.
//!
//! Each method is a state. It takes the input from the pointer on, and ends by entering the next
//! state. The file states are in `file`, and the path states in `path`.

use std::borrow::Cow;

use super::departure::{Departs, Departure};
use super::{Failure, Url, default_port, host, percent};

pub(crate) fn parse(input: &str, base: Option<&Url>) -> Result<Url, Failure> {
    parse_departing(input, base, &mut |_| false)
}

pub(crate) fn parse_departing(input: &str, base: Option<&Url>, departs: Departs<'_>) -> Result<Url, Failure> {
    let trimmed = input.trim_matches(is_c0_or_space);
    let tabs: Vec<usize> = trimmed
        .rmatch_indices(is_tab_or_newline)
        .enumerate()
        .map(|(later_tabs, (at, _))| trimmed.len() - (at + 1) - later_tabs)
        .collect();
    let input =
        if tabs.is_empty() { Cow::Borrowed(trimmed) } else { trimmed.replace(is_tab_or_newline, "").into() };
    let mut parser = Parser { url: Url::default(), base, departs, tabs, after_empty_file_host: false };
    parser.scheme(&input)?;
    Ok(parser.url)
}

pub(crate) fn is_c0_or_space(c: char) -> bool {
    c <= ' '
}

pub(crate) fn is_tab_or_newline(c: char) -> bool {
    matches!(c, '\t' | '\n' | '\r')
}

pub(super) struct Parser<'a> {
    pub url: Url,
    pub base: Option<&'a Url>,
    pub departs: Departs<'a>,
    // Only departures look at these.
    /// For each tab or newline that went, how many bytes follow it, in ascending order.
    pub tabs: Vec<usize>,
    /// The path follows `file:///`, and no `..` has climbed above it.
    pub after_empty_file_host: bool,
}

pub(super) type Step = Result<(), Failure>;

impl Parser<'_> {
    /// The scheme start and scheme states.
    fn scheme(&mut self, input: &str) -> Step {
        let rest =
            input.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || matches!(c, '+' | '-' | '.'));
        if !input.starts_with(|c: char| c.is_ascii_alphabetic()) || !rest.starts_with(':') {
            return self.no_scheme(input);
        }
        self.url.scheme = input[..input.len() - rest.len()].to_ascii_lowercase();
        let rest = &rest[1..];
        if self.url.is_file() {
            self.file(rest)
        } else if self.url.is_special() {
            match self.base.filter(|base| base.scheme == self.url.scheme) {
                Some(base) if !rest.starts_with("//") => self.relative(base, rest),
                _ => self.special_authority_ignore_slashes(rest),
            }
        } else if let Some(rest) = rest.strip_prefix("//") {
            self.authority(rest)
        } else if let Some(rest) = rest.strip_prefix('/') {
            self.path(rest)
        } else {
            self.opaque_path(rest)
        }
    }

    fn no_scheme(&mut self, input: &str) -> Step {
        if let Some(base) =
            self.base.filter(|base| base.has_opaque_path && !input.starts_with('#') && input.contains('#'))
            && (self.departs)(Departure::OpaqueBaseMerged)
        {
            return self.relative(base, input);
        }
        let base = self.base.filter(|base| !base.has_opaque_path || input.starts_with('#'));
        let base = base.ok_or("missing-scheme-non-relative-URL")?;
        if base.has_opaque_path {
            self.url = Url { fragment: None, ..base.clone() };
            self.lose_empty_query();
            self.query_and_fragment(input)
        } else if base.is_file() {
            self.file(input)
        } else {
            self.relative(base, input)
        }
    }

    /// The relative and relative slash states.
    fn relative(&mut self, base: &Url, input: &str) -> Step {
        self.url.scheme.clone_from(&base.scheme);
        if let Some(rest) = self.departing_slashes(input)? {
            return self.authority(rest);
        }
        let after_slash = self.strip_slash(input).or_else(|| {
            input.strip_prefix('\\').filter(|_| (self.departs)(Departure::BackslashStartsReference))
        });
        match after_slash.and_then(|rest| self.strip_slash(rest)) {
            Some(rest) if self.url.is_special() => return self.special_authority_ignore_slashes(rest),
            Some(rest) => return self.authority(rest),
            None => {}
        }
        self.url = Url { fragment: None, ..base.clone() };
        if let Some(rest) = after_slash {
            self.url.path.clear();
            self.url.query = None;
            self.path(rest)
        } else if ends_path(input) {
            self.lose_empty_query();
            self.query_and_fragment(input)
        } else {
            self.url.query = None;
            self.shorten_path();
            self.path(input)
        }
    }

    pub(super) fn lose_empty_query(&mut self) {
        self.url.query.take_if(|query| query.is_empty() && (self.departs)(Departure::EmptyBaseQueryLost));
    }

    /// The departures that misread a reference's leading slashes. `Some` is an authority.
    fn departing_slashes<'i>(&mut self, input: &'i str) -> Result<Option<&'i str>, Failure> {
        let rest = input.trim_start_matches(['/', '\\']);
        let slashes = input.len() - rest.len();
        if input.starts_with("//") {
            let refused =
                slashes > 2 && self.url.is_special() && (self.departs)(Departure::ThirdSlashRefused);
            return if refused { Err("host-missing") } else { Ok(None) };
        }
        let misread =
            slashes > 1 && !self.url.is_special() && (self.departs)(Departure::BackslashStartsReference);
        Ok(misread.then_some(rest))
    }

    fn special_authority_ignore_slashes(&mut self, input: &str) -> Step {
        self.authority(input.trim_start_matches(['/', '\\']))
    }

    fn authority(&mut self, input: &str) -> Step {
        let (authority, rest) = self.split_segment(input);
        let Some((userinfo, host_and_port)) = authority.rsplit_once('@') else {
            self.host_and_port(authority)?;
            return self.path_start(rest);
        };
        if host_and_port.is_empty() {
            let unnoticed = userinfo == ":" || userinfo.is_empty() && rest.is_empty();
            if !(unnoticed && (self.departs)(Departure::EmptyHostAfterAt)) {
                return Err("host-missing");
            }
        }
        let (username, password) = userinfo.split_once(':').unwrap_or((userinfo, ""));
        self.url.username = percent::encode(username, &percent::USERINFO);
        self.url.password = percent::encode(password, &percent::USERINFO);
        self.host_and_port(host_and_port)?;
        self.path_start(rest)
    }

    /// The host and port states.
    fn host_and_port(&mut self, input: &str) -> Step {
        let mut inside_brackets = false;
        let colon = input.find(|c| {
            inside_brackets = c == '[' || inside_brackets && c != ']';
            c == ':' && !inside_brackets
        });
        let host = &input[..colon.unwrap_or(input.len())];
        if host.is_empty() && (colon.is_some() || self.url.is_special()) {
            return Err("host-missing");
        }
        self.url.host = Some(host::parse(host, !self.url.is_special(), self.departs)?);
        let digits = colon.map_or("", |colon| &input[colon + 1..]);
        if !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err("port-invalid");
        }
        if !digits.is_empty() {
            let port = Some(digits.parse().map_err(|_| "port-out-of-range")?);
            self.url.port = port.filter(|_| port != default_port(self.url.scheme.as_bytes()));
        }
        Ok(())
    }

    /// The query and fragment states. The input is empty, or starts with `?` or `#`.
    pub(super) fn query_and_fragment(&mut self, input: &str) -> Step {
        let (before, fragment) = input.split_once('#').map_or((input, None), |(a, b)| (a, Some(b)));
        if let Some(query) = before.strip_prefix('?') {
            let set = if self.url.is_special() { &percent::SPECIAL_QUERY } else { &percent::QUERY };
            self.url.query = Some(percent::encode(query, set));
        }
        self.url.fragment = fragment.map(|fragment| percent::encode(fragment, &percent::FRAGMENT));
        Ok(())
    }

    /// The input after its leading `/`, or after its leading `\` if the URL is special.
    pub(super) fn strip_slash<'i>(&self, input: &'i str) -> Option<&'i str> {
        let special = self.url.is_special();
        input.strip_prefix(|c| c == '/' || c == '\\' && special)
    }

    /// Splits before the first code point that ends an authority or a path segment.
    pub(super) fn split_segment<'i>(&self, input: &'i str) -> (&'i str, &'i str) {
        let special = self.url.is_special();
        let end =
            input.bytes().position(|byte| matches!(byte, b'/' | b'?' | b'#') || byte == b'\\' && special);
        input.split_at(end.unwrap_or(input.len()))
    }
}

/// Whether the pointer is at the end of the input, at `?` or at `#`.
pub(super) fn ends_path(input: &str) -> bool {
    input.is_empty() || input.starts_with(['?', '#'])
}
