//! A few lines of Rust that print a linked crate's reading of a witness.

use crate::model::Op::{Normalize, Parse, Percent, Query, Resolve, Roundtrip, Target};
use crate::triage::Finding;

pub(super) fn program(finding: &Finding) -> Option<String> {
    let call = match (finding.actual.parser.split('@').next()?, finding.op) {
        // A round trip takes two steps, and often two parsers.
        (_, Roundtrip) => return None,
        ("url", Parse | Normalize) => "url::Url::parse(input)",
        ("url", Resolve) => "url::Url::parse(base).and_then(|base| base.join(input))",
        ("url", Target) => r#"url::Url::parse(&format!("http://a.example{input}"))"#,
        ("ada", Parse | Normalize) => "ada_url::Url::parse(input, None)",
        ("ada", Resolve) => "ada_url::Url::parse(input, Some(base))",
        ("ada", Query) => {
            "ada_url::UrlSearchParams::parse(input).unwrap().entries()\n        \
             .map(|(key, value)| [key, value].map(|text| text.as_bytes().escape_ascii().to_string()))\n        \
             .collect::<Vec<_>>()"
        }
        ("http", Parse) => {
            "http::Uri::try_from(input).map(|uri| format!(\n        \
             \"scheme {:?} host {:?} port {:?} path {:?} query {:?}\",\n        \
             uri.scheme_str(), uri.host(), uri.port_u16(), uri.path(), uri.query(),\n    ))"
        }
        ("http", Target) => "http::uri::PathAndQuery::try_from(input)",
        ("fluent-uri", Parse) => "fluent_uri::UriRef::parse(input)",
        ("fluent-uri", Resolve) => {
            "fluent_uri::UriRef::parse(input).unwrap()\n        .resolve_against(&fluent_uri::Uri::parse(base).unwrap())"
        }
        ("fluent-uri", Normalize) => "fluent_uri::Uri::parse(input).map(|uri| uri.normalize().to_string())",
        ("iri-string", Parse) => "iri_string::types::UriReferenceStr::new(input)",
        ("iri-string", Resolve) => {
            "iri_string::types::UriReferenceStr::new(input).unwrap()\n        \
             .resolve_against(iri_string::types::UriAbsoluteStr::new(base).unwrap()).to_string()"
        }
        ("iri-string", Normalize) => {
            "iri_string::types::UriStr::new(input).map(|uri| uri.normalize().to_string())"
        }
        ("uriparse", Parse) => "uriparse::URIReference::try_from(input).map(|uri| uri.to_string())",
        ("uriparse", Resolve) => {
            "uriparse::URI::try_from(base)\n        .map(|base| input.try_into().map(|input| base.resolve(&input).to_string()))"
        }
        ("uriparse", Normalize) => {
            "uriparse::URI::try_from(input).map(|mut uri| { uri.normalize(); uri.to_string() })"
        }
        ("serde-urlencoded", Query) => {
            "serde_urlencoded::from_str::<std::collections::BTreeMap<String, String>>(input)"
        }
        ("serde-qs", Query) => {
            "serde_qs::from_str::<std::collections::BTreeMap<String, serde_json::Value>>(input)"
        }
        ("urlencoding", Percent) => "urlencoding::decode(input)",
        _ => return None,
    };
    let binding = |name: &str, bytes: &[u8]| {
        Some(format!("    let {name} = \"{}\";\n", std::str::from_utf8(bytes).ok()?.escape_default()))
    };
    let base = finding.witness.base.as_ref().map_or(Some(String::new()), |base| binding("base", &base.0))?;
    let input = binding("input", &finding.witness.input.0)?;
    Some(format!(
        "fn main() {{\n{base}{input}    let result = {call};\n    println!(\"{{result:?}}\");\n}}\n"
    ))
}
