//! Deviations of the setters, but for those of the path.

use std::cell::RefCell;

use super::{domains, model, path_setters};
use crate::model::{Crash, Op, Reading, Request, Setter};
use crate::operations::set;
use crate::oracle::causes::cause::{Cause, Clause::Url, Example::On, Stance};
use crate::oracle::causes::deviations::switches::Switches;
use crate::whatwg::parser::{Parser, port_colon, remove_tabs};
use crate::whatwg::{Failure, Url as Record, setters};

pub(crate) static ALL: &[&Cause] = &[
    &TEXT_AFTER_SCHEME_REFUSED,
    &FILE_SCHEME_REFUSED,
    &HOSTNAME_CUT_AT_COLON,
    &TEXT_AROUND_HOST_REFUSED,
    &HOST_EMPTIED,
    &LONE_COLON_EMPTIES_HOST,
    &EMPTY_FILE_HOST_REFUSED,
    &FILE_HOST_NOT_EMPTIED,
    &EMPTY_HOST_NOT_ADDED,
    &PORT_LOST_WITH_FIRST_HOST,
    &LOCALHOST_KEPT,
    &TAB_REMOVES_PORT,
    &OPAQUE_SPACES_STRIPPED,
    &JUNK_REMOVES_PORT,
];

pub(crate) fn predict(request: &Request<'_>, switches: &mut Switches<'_>) -> Reading {
    let switches = RefCell::new(switches);
    let reading = set::by_whatwg(
        request,
        |text| model::parse(text, None, &mut switches.borrow_mut()),
        |url, setter, value| change(url, setter, value, &mut switches.borrow_mut()),
    );
    // With `x://:81`, the colon of the port is taken for that of a password.
    let parts = reading.parts();
    let is_torn = parts.host == Some(b"") && parts.port.is_some() && parts.userinfo.is_none();
    if is_torn && switches.borrow().is_on(&HOST_EMPTIED) {
        Reading::crashed(Crash::Panic, "")
    } else {
        reading
    }
}

fn change(url: &mut Record, setter: Setter, value: &str, switches: &mut Switches<'_>) -> Result<(), Failure> {
    match setter {
        Setter::Protocol => protocol(url, value, switches),
        Setter::Host | Setter::Hostname => host(url, setter, value, switches)?,
        Setter::Port => port(url, value, switches),
        Setter::Pathname => path_setters::pathname(url, value, switches),
        Setter::Search | Setter::Hash => {
            set::set(url, setter, value)?;
            strip_spaces(url, switches);
        }
        _ => set::set(url, setter, value)?,
    }
    Ok(())
}

static TEXT_AFTER_SCHEME_REFUSED: Cause = Cause {
    name: "text-after-scheme-refused",
    text: "A scheme is refused if anything follows its colon. The setter should ignore that.",
    clauses: &[Url("scheme state", "scheme-state")],
    examples: &[On(Op::Set, "protocol=https://", "http://a.example/")],
    stance: Stance::Bug,
};

static FILE_SCHEME_REFUSED: Cause = Cause {
    name: "file-scheme-refused",
    text: "No URL can be given the scheme `file`. Only one with credentials or a port should refuse it.",
    clauses: &[Url("scheme state", "scheme-state")],
    examples: &[On(Op::Set, "protocol=file", "http://a.example/p")],
    stance: Stance::Bug,
};

fn protocol(url: &mut Record, value: &str, switches: &mut Switches<'_>) {
    let mut changed = url.clone();
    setters::protocol(&mut changed, value);
    let has_more = remove_tabs(value).split_once(':').is_some_and(|(_, rest)| !rest.is_empty());
    let is_refused = changed != *url
        && (has_more && switches.fire(&TEXT_AFTER_SCHEME_REFUSED)
            || changed.is_file() && switches.fire(&FILE_SCHEME_REFUSED));
    if !is_refused {
        *url = changed;
    }
}

static HOSTNAME_CUT_AT_COLON: Cause = Cause {
    name: "hostname-cut-at-colon",
    text: "What follows a colon is dropped, and the rest becomes the host. The `hostname` setter should change \
           nothing.",
    clauses: &[Url("host state", "host-state")],
    examples: &[On(Op::Set, "hostname=b.example:81", "http://a.example/")],
    stance: Stance::Bug,
};

static TEXT_AROUND_HOST_REFUSED: Cause = Cause {
    name: "text-around-host-refused",
    text: "A host with a tab in it, or with a path, a query or a fragment after it, is refused. The setter should \
           leave those out.",
    clauses: &[Url("host state", "host-state")],
    examples: &[
        On(Op::Set, "hostname=b.example/p", "http://a.example/"),
        On(Op::Set, "hostname=b\t.example", "http://a.example/"),
    ],
    stance: Stance::Bug,
};

static HOST_EMPTIED: Cause = Cause {
    name: "host-emptied",
    text: "The host is made empty although there are credentials or a port, which leaves a URL that does not parse, and whose getters can panic. \
           The setter should change nothing.",
    clauses: &[Url("host state", "host-state")],
    examples: &[On(Op::Set, "host=", "x://:p@a.example/")],
    stance: Stance::Bug,
};

static LONE_COLON_EMPTIES_HOST: Cause = Cause {
    name: "lone-colon-empties-host",
    text: "A value that starts with a colon makes the host empty. The setter should change nothing.",
    clauses: &[Url("host state", "host-state")],
    examples: &[On(Op::Set, "host=:", "x://a.example/")],
    stance: Stance::Bug,
};

static EMPTY_FILE_HOST_REFUSED: Cause = Cause {
    name: "empty-file-host-refused",
    text: "A file URL keeps its host when the value has something, but no host.",
    clauses: &[Url("file host state", "file-host-state")],
    examples: &[On(Op::Set, "host=/", "file://a.example/p")],
    stance: Stance::Bug,
};

static FILE_HOST_NOT_EMPTIED: Cause = Cause {
    name: "file-host-not-emptied",
    text: "The empty value does not remove the host of a file URL.",
    clauses: &[Url("file host state", "file-host-state")],
    examples: &[On(Op::Set, "host=", "file://a.example/p")],
    stance: Stance::Bug,
};

static EMPTY_HOST_NOT_ADDED: Cause = Cause {
    name: "empty-host-not-added",
    text: "The empty value leaves a URL without a host as it is. It should get an empty host.",
    clauses: &[Url("host state", "host-state")],
    examples: &[On(Op::Set, "host=", "x:/p")],
    stance: Stance::Bug,
};

static PORT_LOST_WITH_FIRST_HOST: Cause = Cause {
    name: "port-lost-with-first-host",
    text: "A URL that had no host, or an empty one, gets the new one without its port.",
    clauses: &[Url("host state", "host-state")],
    examples: &[On(Op::Set, "host=a.example:81", "x:/p")],
    stance: Stance::Bug,
};

static LOCALHOST_KEPT: Cause = Cause {
    name: "localhost-kept",
    text: "`localhost` stays as the host of a file URL. It should become the empty host, as it does in parsing.",
    clauses: &[Url("file host state", "file-host-state")],
    examples: &[On(Op::Set, "hostname=localhost", "file://a.example/p")],
    stance: Stance::Bug,
};

fn host(
    url: &mut Record,
    setter: Setter,
    mut value: &str,
    switches: &mut Switches<'_>,
) -> Result<(), Failure> {
    if url.has_opaque_path {
        return Ok(());
    }
    if let Some((name @ [_, ..], _)) = value.split_once(':').map(|(name, rest)| (name.as_bytes(), rest))
        && setter == Setter::Hostname
        && !(value.starts_with('[') && value.ends_with(']'))
        && switches.fire(&HOSTNAME_CUT_AT_COLON)
    {
        value = &value[..name.len()];
    }
    let (input, had_host) = (&remove_tabs(value), url.host.as_ref().is_some_and(|host| !host.is_empty()));
    let segment = Parser { url: url.clone(), base: None, input }.segment();
    if segment != value && switches.fire(&TEXT_AROUND_HOST_REFUSED)
        || url.is_file()
            && segment.is_empty()
            && switches.fire(if value.is_empty() { &FILE_HOST_NOT_EMPTIED } else { &EMPTY_FILE_HOST_REFUSED })
        || url.host.is_none() && segment.is_empty() && switches.fire(&EMPTY_HOST_NOT_ADDED)
    {
        return Ok(());
    }
    if segment.is_empty()
        && !url.is_special()
        && url.has_credentials_or_port()
        && switches.fire(&HOST_EMPTIED)
    {
        url.host = Some(String::new());
        return Ok(());
    }
    if segment.starts_with(':') && !url.is_special() && switches.fire(&LONE_COLON_EMPTIES_HOST) {
        setters::host(url, &format!("a{segment}"), true, |_| Err("an opaque host is no domain"))?;
        url.host = Some(String::new());
    } else {
        setters::host(url, value, setter == Setter::Host, |domain| domains::parse_domain(domain, switches))?;
    }
    if let Some(colon) =
        port_colon(segment).filter(|&colon| setter == Setter::Host && colon + 1 < input.len())
    {
        port(url, &input[colon + 1..], switches);
        url.port.take_if(|_| !had_host && switches.fire(&PORT_LOST_WITH_FIRST_HOST));
    }
    if url.is_file()
        && !segment.is_empty()
        && url.host.as_deref() == Some("")
        && switches.fire(&LOCALHOST_KEPT)
    {
        url.host = Some("localhost".to_owned());
    }
    Ok(())
}

static TAB_REMOVES_PORT: Cause = Cause {
    name: "tab-removes-port",
    text: "A value of nothing but tabs and newlines removes the port. Only the empty value should.",
    clauses: &[Url("port setter", "dom-url-port")],
    examples: &[On(Op::Set, "port=\t", "http://a.example:81/")],
    stance: Stance::Bug,
};

static OPAQUE_SPACES_STRIPPED: Cause = Cause {
    name: "opaque-spaces-stripped",
    text: "When the query and the fragment are gone, the spaces at the end of an opaque path go too, as earlier \
           drafts of the standard asked.",
    clauses: &[Url("search setter", "dom-url-search")],
    examples: &[On(Op::Set, "search=", "x:p  ?q")],
    stance: Stance::Bug,
};

static JUNK_REMOVES_PORT: Cause = Cause {
    name: "junk-removes-port",
    text: "A value that has digits, but does not start with one, removes the port. It should change nothing.",
    clauses: &[Url("port state", "port-state")],
    examples: &[On(Op::Set, "port=a1", "http://a.example:81/")],
    stance: Stance::Bug,
};

fn port(url: &mut Record, value: &str, switches: &mut Switches<'_>) {
    let input = remove_tabs(value);
    let has_late_digit = input.find(|c: char| c.is_ascii_digit()).is_some_and(|at| at > 0);
    let is_removed = url.port.is_some()
        && (input.is_empty() && !value.is_empty() && switches.fire(&TAB_REMOVES_PORT)
            || has_late_digit && switches.fire(&JUNK_REMOVES_PORT));
    setters::port(url, if is_removed { "" } else { value });
}

fn strip_spaces(url: &mut Record, switches: &mut Switches<'_>) {
    let is_last = url.query.is_none() && url.fragment.is_none();
    if is_last && url.path.ends_with(' ') && switches.fire(&OPAQUE_SPACES_STRIPPED) {
        url.path.truncate(url.path.trim_end_matches(' ').len());
    }
}
