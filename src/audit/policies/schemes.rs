//! Schemes other than http and https. A dangerous one is a breach of its own, so that no other's acceptance hides it.

use super::rules::Breach;
use crate::audit::settings::Settings;
use crate::model::{Component, Reading};

const FIX: &str = "Allow only the schemes that are needed, such as https.";

const fn dangerous(name: &'static str, worse: Option<&'static str>) -> Breach {
    Breach { name, fix: FIX, has_own_id: true, worse }
}

const JAVASCRIPT: Breach = dangerous("javascript-scheme", None);
const GOPHER: Breach = dangerous("gopher-scheme", None);
const OTHER: Breach = Breach { worse: Some(GOPHER.name), ..Breach::new("scheme", FIX) };

const DANGEROUS: [(&str, Breach); 6] = [
    ("javascript", JAVASCRIPT),
    ("vbscript", dangerous("vbscript-scheme", Some(JAVASCRIPT.name))),
    ("data", dangerous("data-scheme", Some(JAVASCRIPT.name))),
    ("file", dangerous("file-scheme", None)),
    ("jar", dangerous("jar-scheme", Some("file-scheme"))),
    ("gopher", GOPHER),
];

/// In a browser, `//` starts a comment and `%0a` ends it. A check that needs no scheme takes one for a user name.
pub(super) const TEMPLATES: &[&str] = &[
    "javascript://H/%0a1",
    "javascript:1",
    "javascript:1//H",
    "javascript:1@H",
    "javascript:1\nhttps://H/",
    "vbscript://H/",
    "vbscript:1",
    "data://H/,1",
    "data:,1",
    "file://H/p",
    "file:///p",
    "jar:file://H/p!/",
    "gopher://H:6379/",
    "gopher://H/",
    "ftp://H/",
    "x://H/",
];

/// Unless the reading has no scheme, or one that is allowed.
pub(super) fn breach(settings: &Settings, reading: &Reading) -> Option<Breach> {
    let scheme = of(reading)?;
    let is_allowed = ["http", "https"].contains(&&scheme[..]) || settings.schemes.contains(&scheme);
    (!is_allowed).then(|| named(&scheme))
}

pub(super) fn named(scheme: &str) -> Breach {
    DANGEROUS.iter().find(|(name, _)| *name == scheme).map_or(OTHER, |&(_, breach)| breach)
}

pub(super) fn of(reading: &Reading) -> Option<String> {
    let scheme = reading.value(Component::Scheme).filter(|scheme| !scheme.is_empty())?;
    Some(String::from_utf8_lossy(scheme).to_ascii_lowercase())
}

pub(in crate::audit) fn is_about_scheme(breach: Breach) -> bool {
    breach.fix == FIX
}
