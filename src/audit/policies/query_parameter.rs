//! `query-parameter`: a parameter is absent or has an allowed value, which `role=user&role=admin` may not.

use super::rules::{Breach, Guard, Input, Rules, shown};
use crate::audit::settings::Settings;
use crate::guards::QueryParameter;
use crate::model::Reading;
use crate::strict::percent::{EncodeSet, encode};

pub(super) const RULES: Rules = Rules {
    input: Input::Query,
    fill_in,
    describe,
    breach,
    tell: |settings, _, reading| {
        format!(
            "reads the {} {}",
            settings.parameter,
            shown(Input::Query.place(settings, reading).as_deref())
        )
    },
    allows: |_, _| true,
    guard,
    ordinary: |settings| {
        format!("{}={}", settings.parameter, encode(&settings.allow[0], EncodeSet::Component))
    },
    forbidden: |settings| {
        let is_allowed = settings.allow.iter().any(|value| "admin".ends_with(value.as_str()));
        vec![if is_allowed { "root" } else { "admin" }]
    },
    templates: &[&["K=B", "K=A&K=B", "K=B&K=A", "K=A&kK=B", "k=vK=B", "K[]=B"]],
    prefers_plain_urls: false,
    not_tested: &["The same parameter in a body, a cookie or a header."],
};

fn fill_in(settings: &mut Settings) -> Result<(), String> {
    if settings.allow.is_empty() {
        settings.allow.push("user".to_owned());
    }
    Ok(())
}

fn describe(settings: &Settings) -> String {
    let mut values = settings.allow.clone();
    values.dedup();
    format!("{} is absent, or {}", settings.parameter, values.join(", "))
}

fn breach(settings: &Settings, reading: &Reading) -> Option<Breach> {
    let value = Input::Query.place(settings, reading)?;
    if settings.allow.iter().any(|allowed| allowed.as_bytes() == value) {
        return None;
    }
    Some(Breach::new("value", "Allow only the listed values."))
}

fn guard(settings: &Settings) -> Guard {
    let (guard, allowed) = (QueryParameter::new(&settings.parameter), settings.allow.clone());
    Box::new(move |query| {
        guard.check(query).is_ok_and(|value| value.is_none_or(|value| allowed.contains(&value)))
    })
}
