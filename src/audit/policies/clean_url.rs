//! `clean-url`: a URL cannot split a header or a request line, as one with a CR, an LF or a space can.

use super::rules::{Breach, Input, Rules};
use super::{host_allowlist, hosts};
use crate::audit::settings::Settings;
use crate::guards::CleanUrl;
use crate::model::{Component, Reading};

pub(super) const RULES: Rules = Rules {
    input: Input::HeaderValue,
    fill_in: hosts::fill_in,
    describe: |_| "no control character and no space".to_owned(),
    breach,
    tell: |_, breach, _| format!("gets a {}", breach.name.replace('-', " ")),
    allows: |_, _| true,
    guard: |_| Box::new(|url| CleanUrl::new().check(url).is_ok()),
    ordinary: host_allowlist::RULES.ordinary,
    forbidden: |_| vec!["\r\n", "\n", "\r", " ", "\t", "\0", "\x7F", "\u{85}", "%0d%0a"],
    templates: &[&[
        "https://u@H/pBq?r#s",
        "https://H/B",
        "https://HB",
        "Bhttps://H/",
        "https://H/?B",
        "https://uB@H/",
        "/pBq",
    ]],
    prefers_plain_urls: false,
    not_tested: &["Where the URL goes, and whether later code decodes it. `--use decode` tests the second."],
};

const FIX: &str =
    "Refuse spaces and control characters in the text that is handed on, before any parser drops them.";
const LINE_BREAK: Breach = Breach::new("line-break", FIX);
const CONTROL: Breach = Breach { worse: Some(LINE_BREAK.name), ..Breach::new("control-character", FIX) };
const SPACE: Breach = Breach { name: "space", ..CONTROL };

fn breach(_: &Settings, reading: &Reading) -> Option<Breach> {
    let text = String::from_utf8_lossy(reading.value(Component::Serialized)?);
    if text.contains(['\r', '\n']) {
        Some(LINE_BREAK)
    } else if text.contains(char::is_control) {
        Some(CONTROL)
    } else {
        text.contains(' ').then_some(SPACE)
    }
}
