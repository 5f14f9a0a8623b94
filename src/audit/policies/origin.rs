//! `origin`: an `Origin` header is an allowed one, and `null` and `http://a.example` are not.

use super::hosts::{self, OTHER_HOST, OTHER_PORT};
use super::rules::{Breach, Guard, Input, Rules, shown};
use super::{host_allowlist, schemes};
use crate::audit::settings::Settings;
use crate::guards::{self, OriginAllowlist};
use crate::model::{Component, Op, Reading, Request, Standard};
use crate::parsers::references;
use crate::strict::parts::Parts;

pub(super) const RULES: Rules = Rules {
    input: Input::Origin,
    fill_in,
    describe: |settings| format!("only {}", settings.allow.join(", ")),
    breach,
    tell: |_, _, reading| format!("lets in the origin {}", shown(reading.value(Component::Serialized))),
    allows: |settings, reading| reading.present.contains(Component::Scheme) && is_listed(settings, reading),
    guard,
    ordinary: |settings| settings.allow[0].clone(),
    forbidden: host_allowlist::RULES.forbidden,
    templates: &[&[
        "null",
        "http://H",
        "https://H:81",
        "https://B",
        "https://B.H",
        "https://H.B",
        "https://bH",
        "https://H-B",
        "https://H_.B",
        "Ax",
        "A0",
        "http://localhost",
        "http://localhost:3000",
        "http://localhost.B",
        "http://127.0.0.1",
    ]],
    prefers_plain_urls: false,
    not_tested: &["The rest of the response, such as `Vary: Origin` and whether credentials are allowed."],
};

/// Any page can get it, from a sandboxed frame.
const NULL: Breach = Breach::new("null", "Deny the origin `null`.");

fn fill_in(settings: &mut Settings) -> Result<(), String> {
    if settings.allow.is_empty() {
        settings.allow.push("https://a.example".to_owned());
    }
    for origin in &mut settings.allow {
        *origin = guards::serialized_origin(origin)
            .map_err(|_| format!("{origin:?} is no origin; give one such as https://a.example"))?;
    }
    Ok(())
}

fn in_browser(text: &[u8]) -> Reading {
    references::of(Standard::Whatwg).read(&Request::new(Op::Parse, text))
}

fn tuple(reading: &Reading) -> (Option<String>, Option<String>, Option<u32>) {
    (reading.value(Component::Host).and_then(hosts::canonical), schemes::of(reading), hosts::port(reading))
}

fn is_listed(settings: &Settings, reading: &Reading) -> bool {
    settings.allow.iter().any(|origin| tuple(&in_browser(origin.as_bytes())) == tuple(reading))
}

/// A header that no browser sends breaks nothing: whoever can forge one needs no CORS.
fn breach(settings: &Settings, reading: &Reading) -> Option<Breach> {
    let header = reading.value(Component::Serialized)?;
    if header == b"null" {
        return Some(NULL);
    }
    let url = in_browser(header);
    let (Some(host), Some(scheme), _) = tuple(&url) else { return None };
    let Parts { scheme: name, host: written, port, .. } = url.parts();
    let origin = Parts { scheme: name, host: written, port, ..Parts::default() }.recompose();
    if !url.is_accepted()
        || origin != header
        || !scheme.starts_with("http")
        || scheme.len() > 5
        || is_listed(settings, &url)
    {
        return None;
    }
    let allowed = settings.allow.iter().map(|origin| tuple(&in_browser(origin.as_bytes())));
    let of_host: Vec<_> = allowed.filter(|allowed| allowed.0.as_ref() == Some(&host)).collect();
    Some(match of_host.iter().any(|allowed| allowed.1.as_ref() == Some(&scheme)) {
        _ if of_host.is_empty() => OTHER_HOST,
        true => OTHER_PORT,
        false => Breach::new("scheme", "Compare the scheme too."),
    })
}

fn guard(settings: &Settings) -> Guard {
    let guard = settings.allow.iter().try_fold(OriginAllowlist::new(), |guard, origin| guard.origin(origin));
    let guard = guard.expect("`fill_in` has checked them");
    Box::new(move |header| guard.check(header).is_ok())
}
