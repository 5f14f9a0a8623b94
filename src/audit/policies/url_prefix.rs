//! `url-prefix`: a URL stays at or below an allowed one, and `https://a.example/cb/../x` does not.

use super::hosts::{self, OTHER_HOST, OTHER_PORT};
use super::rules::{Breach, Guard, Input, Rules, shown};
use super::{host_allowlist, schemes};
use crate::audit::settings::Settings;
use crate::guards::{self, UrlPrefix};
use crate::model::{Component, ComponentSet, Reading};
use crate::strict::split;

pub(super) const RULES: Rules = Rules {
    input: Input::Callback,
    fill_in,
    describe: |settings| format!("only at or below {}", settings.allow.join(", ")),
    breach,
    tell,
    allows: |_, reading| {
        schemes::of(reading).is_some() && reading.value(Component::Host).and_then(hosts::canonical).is_some()
    },
    guard,
    ordinary: |settings| settings.allow[0].clone(),
    forbidden: host_allowlist::RULES.forbidden,
    templates: &[
        &[
            "Ax",
            "A/../x",
            "A/%2e%2e/x",
            // The prefix may end in a slash.
            "A../x",
            "A%2e%2e/x",
            "A.B/",
            "A@B/",
            "https://H/x",
            "https://H/xP",
            "https://H:81P",
            "http://HP",
        ],
        &[
            "https://BP",
            "https://B.HP",
            "https://H.BP",
            "https://bHP",
            "https://H@BP",
            "https://B@HP",
            "https://B/?A",
        ],
        &["javascript://HP/%0a1", "file://HP", "gopher://HP", "x://HP"],
    ],
    prefers_plain_urls: false,
    not_tested: &["What the page below the prefix does. An open redirect there leads on to anywhere."],
};

const OTHER_PATH: Breach =
    Breach::new("path", "Allow only the prefix's own path, and what follows it after a slash.");

fn fill_in(settings: &mut Settings) -> Result<(), String> {
    if settings.allow.is_empty() {
        settings.allow.push("https://a.example/cb".to_owned());
    }
    match settings.allow.iter().find(|prefix| UrlPrefix::new(prefix).is_err()) {
        Some(prefix) => {
            Err(format!("{prefix:?} is no prefix; give one such as https://a.example/cb, without a query"))
        }
        None => Ok(()),
    }
}

/// It is measured against the prefix that it comes closest to.
fn breach(settings: &Settings, reading: &Reading) -> Option<Breach> {
    let mut closest = (0, None);
    for prefix in &settings.allow {
        let prefix = Reading::from_parts(&split::reference(prefix.as_bytes()), ComponentSet::default());
        let (closeness, breach) = against(&prefix, reading)?;
        if closeness > closest.0 {
            closest = (closeness, Some(breach));
        }
    }
    closest.1
}

/// A host that nobody could reach breaks nothing.
fn against(prefix: &Reading, reading: &Reading) -> Option<(u8, Breach)> {
    let [host, path] = [Component::Host, Component::Path]
        .map(|part| move |reading: &Reading| reading.value(part).map(Vec::from));
    let other_scheme = schemes::of(reading).filter(|scheme| Some(scheme) != schemes::of(prefix).as_ref());
    if let Some(scheme) = other_scheme {
        Some((1, schemes::named(&scheme)))
    } else if Some(hosts::canonical(&host(reading)?)?) != hosts::canonical(&host(prefix)?) {
        Some((2, OTHER_HOST))
    } else if hosts::port(reading).is_some_and(|port| Some(port) != hosts::port(prefix)) {
        Some((3, OTHER_PORT))
    } else {
        (!guards::is_at_or_below(&path(reading)?, &path(prefix)?)).then_some((4, OTHER_PATH))
    }
}

fn tell(settings: &Settings, breach: Breach, reading: &Reading) -> String {
    let did = hosts::tell(settings, breach, reading);
    if breach == OTHER_PATH {
        format!("{did} with the path {}", shown(reading.value(Component::Path)))
    } else {
        did
    }
}

fn guard(settings: &Settings) -> Guard {
    let guards: Vec<UrlPrefix> =
        settings.allow.iter().filter_map(|prefix| UrlPrefix::new(prefix).ok()).collect();
    Box::new(move |url| guards.iter().any(|guard| guard.check(url).is_ok()))
}
