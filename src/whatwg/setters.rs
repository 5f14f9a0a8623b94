//! The setters of the `URL` class. Each runs the basic URL parser with a state override, and most failures change nothing.

use super::host::{self, DomainParser};
use super::parser::{Parser, State, port_colon, remove_tabs};
use super::percent;
use super::url::{Failure, Url, default_port, is_special};

pub(crate) fn protocol(url: &mut Url, value: &str) {
    let scheme = remove_tabs(value).split(':').next().unwrap_or_default().to_ascii_lowercase();
    let is_scheme = scheme.starts_with(|c: char| c.is_ascii_alphabetic())
        && scheme.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c));
    if !is_scheme
        || is_special(scheme.as_bytes()) != url.is_special()
        || scheme == "file" && url.has_credentials_or_port()
        || url.is_file() && url.host.as_deref() == Some("")
    {
        return;
    }
    url.port = url.port.filter(|&port| Some(port) != default_port(scheme.as_bytes()));
    url.scheme = scheme;
}

pub(crate) fn username(url: &mut Url, value: &str) {
    if url.can_have_credentials_or_port() {
        url.username = percent::encode(value, &percent::USERINFO);
    }
}

pub(crate) fn password(url: &mut Url, value: &str) {
    if url.can_have_credentials_or_port() {
        url.password = percent::encode(value, &percent::USERINFO);
    }
}

/// The `host` setter if it `takes_port`, and else the `hostname` setter.
pub(crate) fn host(
    url: &mut Url,
    value: &str,
    takes_port: bool,
    parse_domain: impl DomainParser,
) -> Result<(), Failure> {
    if url.has_opaque_path {
        return Ok(());
    }
    let input = &remove_tabs(value);
    let segment = Parser { url: url.clone(), base: None, input }.segment();
    if url.is_file() {
        let host =
            if segment.is_empty() { String::new() } else { host::parse(segment, false, parse_domain)? };
        url.host = Some(if host == "localhost" { String::new() } else { host });
        return Ok(());
    }
    let (buffer, port) = segment.split_at(port_colon(segment).unwrap_or(segment.len()));
    if buffer.is_empty() && (!port.is_empty() || url.is_special() || url.has_credentials_or_port()) {
        return Err("host-missing");
    }
    if port.is_empty() || takes_port {
        url.host = Some(host::parse(buffer, !url.is_special(), parse_domain)?);
        port_state(url, port.get(1..).unwrap_or_default());
    }
    Ok(())
}

pub(crate) fn port(url: &mut Url, value: &str) {
    if value.is_empty() {
        url.port = None;
    } else if url.can_have_credentials_or_port() {
        port_state(url, &remove_tabs(value));
    }
}

/// With a state override, the first character that is no digit ends the port.
fn port_state(url: &mut Url, input: &str) {
    let digits = input.split(|c: char| !c.is_ascii_digit()).next().unwrap_or_default();
    if let Ok(port) = digits.parse() {
        url.port = Some(port).filter(|&port| Some(port) != default_port(url.scheme.as_bytes()));
    }
}

/// `run` runs one state of the parser, from the path start state on.
pub(crate) fn pathname(
    url: &mut Url,
    value: &str,
    mut run: impl for<'a> FnMut(&mut Parser<'a>, State<'a>) -> State<'a>,
) {
    if url.has_opaque_path {
        return;
    }
    // With a state override these two end nothing, and the path state escapes them.
    let input = remove_tabs(value).replace('?', "%3F").replace('#', "%23");
    let input = if input.is_empty() && url.host.is_none() { "/" } else { &input };
    let mut parser = Parser { url: Url { path: String::new(), ..url.clone() }, base: None, input };
    let mut state = State::PathStart;
    while state != State::End {
        state = run(&mut parser, state);
    }
    *url = parser.url;
}

pub(crate) fn search(url: &mut Url, value: &str) {
    let set = if url.is_special() { &percent::SPECIAL_QUERY } else { &percent::QUERY };
    let input = remove_tabs(value.strip_prefix('?').unwrap_or(value));
    url.query = (!value.is_empty()).then(|| percent::encode(&*input, set));
}

pub(crate) fn hash(url: &mut Url, value: &str) {
    let input = remove_tabs(value.strip_prefix('#').unwrap_or(value));
    url.fragment = (!value.is_empty()).then(|| percent::encode(&*input, &percent::FRAGMENT));
}
