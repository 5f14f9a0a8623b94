//! `path-prefix`: a request stays out of a protected path, and `/p/../admin` does not.

use super::rules::{Breach, Input, Rules, shown};
use crate::audit::settings::Settings;
use crate::guards::PathPrefix;
use crate::model::{Component, Reading};

pub(super) const RULES: Rules = Rules {
    input: Input::RequestTarget,
    // It has no use for `allow`, but the option has the same default as for a parameter.
    fill_in: super::query_parameter::RULES.fill_in,
    describe: |settings| format!("nothing reaches {}", settings.protect),
    breach,
    tell: |_, _, reading| format!("reaches {}", shown(reading.value(Component::Path))),
    allows: |_, _| true,
    guard: |settings| {
        let guard = PathPrefix::new(&settings.protect);
        Box::new(move |target| guard.check(target).is_ok())
    },
    ordinary: |_| "/-".to_owned(),
    forbidden: |settings| vec![&settings.protect],
    templates: &[&["B", "/B", "/.B", "/p/..B", "/..B", "/pB", "B/p", "B/../p"]],
    prefers_plain_urls: false,
    not_tested: &["Methods other than GET, other hosts, and headers such as `X-Original-URL`."],
};

fn breach(settings: &Settings, reading: &Reading) -> Option<Breach> {
    match reading.value(Component::Path)?.strip_prefix(settings.protect.as_bytes())? {
        [] | [b'/', ..] => Some(Breach::new("path", "Deny the protected path and all below it.")),
        _ => None,
    }
}
