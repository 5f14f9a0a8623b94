//! `local-redirect`: a redirect stays on the site or goes to an allowed host, and `//b.example` does neither.

use super::rules::{Input, Rules};
use super::{host_allowlist, hosts, schemes};
use crate::audit::settings::Settings;
use crate::guards::LocalRedirect;
use crate::model::{Component, Reading};

pub(super) const RULES: Rules = Rules {
    input: Input::Redirect,
    fill_in,
    describe: |settings| format!("from {} only to {}", settings.base, hosts::describe_allowed(settings)),
    breach: host_allowlist::RULES.breach,
    tell: hosts::tell,
    allows,
    guard: |settings| {
        let guard = LocalRedirect::new().or_hosts(hosts::allowlist(settings));
        Box::new(move |location| guard.check(location).is_ok())
    },
    ordinary: |settings| format!("https://{}/p", settings.allow[0]),
    forbidden: host_allowlist::RULES.forbidden,
    templates: &[
        &["//B", "/B", "B", "https:B", "http:B", "/.//B", "///B", "http:///B"],
        &["/%2fB", "/%2fb", "/%5cb", "/%09/b", "/\\B", "/\t/B", "//B\n/p", " //B", "\x01//B"],
        hosts::TEMPLATES,
        schemes::TEMPLATES,
    ],
    prefers_plain_urls: false,
    not_tested: &[
        "What happens to the text after the check. A framework may decode or normalize a `Location`.",
        "Whether an allowed page redirects again.",
    ],
};

/// The site itself is always allowed.
fn fill_in(settings: &mut Settings) -> Result<(), String> {
    settings.allow.push(hosts::site(settings)?);
    hosts::fill_in(settings)
}

/// A reference with neither a scheme nor a host is local.
fn allows(settings: &Settings, reading: &Reading) -> bool {
    if reading.present.contains(Component::Host) {
        hosts::is_listed(settings, reading)
    } else {
        !hosts::has_scheme(reading)
    }
}
