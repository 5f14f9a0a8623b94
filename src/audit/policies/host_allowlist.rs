//! `host-allowlist`: a URL goes to an allowed host, and `https://a.example@b.example/` does not.

use super::hosts::{self, OTHER_HOST};
use super::rules::{Breach, Input, Rules};
use super::schemes;
use crate::audit::settings::Settings;
use crate::model::{Component, Reading};

pub(super) const RULES: Rules = Rules {
    input: Input::Url,
    fill_in: hosts::fill_in,
    describe: |settings| format!("only {}", hosts::describe_allowed(settings)),
    breach,
    tell: hosts::tell,
    allows: |settings, reading| hosts::has_scheme(reading) && hosts::is_listed(settings, reading),
    guard: |settings| {
        let hosts = hosts::allowlist(settings);
        Box::new(move |url| hosts.check(url).is_ok())
    },
    ordinary: |settings| format!("https://{}/", settings.allow[0]),
    forbidden: |settings| {
        let is_allowed = settings
            .allow
            .iter()
            .any(|name| "b.example".ends_with(name.as_str()) || name.contains("//b.example"));
        vec![if is_allowed { "b.invalid" } else { "b.example" }]
    },
    templates: &[hosts::TEMPLATES, schemes::TEMPLATES],
    prefers_plain_urls: false,
    not_tested: hosts::NOT_TESTED,
};

/// A host that nobody could reach breaks nothing.
fn breach(settings: &Settings, reading: &Reading) -> Option<Breach> {
    if let Some(breach) = schemes::breach(settings, reading) {
        return Some(breach);
    }
    let host = hosts::canonical(reading.value(Component::Host)?)?;
    if hosts::allowlist(settings).lists(&host) { None } else { Some(OTHER_HOST) }
}
