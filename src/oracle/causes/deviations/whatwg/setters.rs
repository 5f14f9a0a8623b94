//! Deviations of the setters, but for those of the path.

use std::cell::RefCell;

use super::{domains, model, path_setters};
use crate::model::{Op, Reading, Request, Setter};
use crate::operations::set;
use crate::oracle::causes::cause::{Cause, Clause::Url, Example::On, Stance};
use crate::oracle::causes::deviations::switches::Switches;
use crate::whatwg::parser::{Parser, remove_tabs};
use crate::whatwg::{Failure, Url as Record, setters};

pub(crate) static ALL: &[&Cause] = &[
    &TEXT_AFTER_SCHEME_REFUSED,
    &FILE_SCHEME_REFUSED,
    &HOSTNAME_CUT_AT_COLON,
    &TEXT_AROUND_HOST_REFUSED,
    &HOST_EMPTIED,
    &LONE_COLON_EMPTIES_HOST,
    &EMPTY_FILE_HOST_REFUSED,
    &LOCALHOST_KEPT,
    &TAB_REMOVES_PORT,
    &OPAQUE_SPACES_STRIPPED,
];

pub(crate) fn predict(request: &Request<'_>, switches: &mut Switches<'_>) -> Reading {
    let switches = RefCell::new(switches);
    set::by_whatwg(
        request,
        |text| model::parse(text, None, &mut switches.borrow_mut()),
        |url, setter, value| change(url, setter, value, &mut switches.borrow_mut()),
    )
}

fn change(url: &mut Record, setter: Setter, value: &str, switches: &mut Switches<'_>) -> Result<(), Failure> {
    let is_blank = !value.is_empty() && remove_tabs(value).is_empty();
    match setter {
        Setter::Protocol => protocol(url, value, switches),
        Setter::Host | Setter::Hostname => host(url, setter, value, switches)?,
        Setter::Port if is_blank && url.port.is_some() && switches.fire(&TAB_REMOVES_PORT) => url.port = None,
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
    text: "The host is made empty although there are credentials or a port, which leaves a URL that does not parse. \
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
    text: "A file URL keeps its host when the new one is empty.",
    clauses: &[Url("file host state", "file-host-state")],
    examples: &[On(Op::Set, "host=/", "file://a.example/p")],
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
    let input = &remove_tabs(value);
    let segment = Parser { url: url.clone(), base: None, input }.segment();
    if segment != value && switches.fire(&TEXT_AROUND_HOST_REFUSED)
        || url.is_file() && segment.is_empty() && switches.fire(&EMPTY_FILE_HOST_REFUSED)
    {
        return Ok(());
    }
    let is_emptied = !url.is_special()
        && (segment.is_empty() || segment.starts_with(':') && switches.fire(&LONE_COLON_EMPTIES_HOST))
        && (!url.has_credentials_or_port() || switches.fire(&HOST_EMPTIED));
    if is_emptied {
        url.host = Some(String::new());
        return Ok(());
    }
    setters::host(url, value, setter == Setter::Host, |domain| domains::parse_domain(domain, switches))?;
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

fn strip_spaces(url: &mut Record, switches: &mut Switches<'_>) {
    let is_last = url.query.is_none() && url.fragment.is_none();
    if is_last && url.path.ends_with(' ') && switches.fire(&OPAQUE_SPACES_STRIPPED) {
        url.path.truncate(url.path.trim_end_matches(' ').len());
    }
}
