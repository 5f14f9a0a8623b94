//! Public test suites: the URL data of web-platform-tests, and the JSON Schema URI formats.

use serde_json::Value;

use crate::cli::lone_surrogates::without_lone_surrogates;
use crate::model::Component::{self, Fragment, Host, Path, Port, Query, Scheme, Serialized, Userinfo};
use crate::model::Standard;
use crate::model::{Case, Field, Op, Outcome, Reading, Setter, safe_text};

pub(crate) struct Suite {
    pub standard: Standard,
    pub tests: Vec<Test>,
}

pub(crate) struct Test {
    pub case: Case,
    pub expectation: Expectation,
}

pub(crate) enum Expectation {
    Rejected,
    /// As web-platform-tests writes them: "" stands for absent and empty alike.
    Fields(Vec<(Component, String)>),
    /// A reference without a scheme is no URI, so to accept it as such counts as a refusal.
    Uri {
        valid: bool,
    },
}

impl Suite {
    pub(crate) fn parse(bytes: &[u8]) -> Result<Self, String> {
        let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
        if malformed {
            return Err("it is neither UTF-8 nor UTF-16".to_owned());
        }
        let document: Value = serde_json::from_str(&without_lone_surrogates(&text))
            .map_err(|error| format!("it is not JSON: {error}"))?;
        let items = || document.as_array().into_iter().flatten().filter(|item| item.is_object());
        let suite = if Setter::ALL.iter().any(|setter| document[setter.name()].is_array()) {
            let of_setter = |&setter: &Setter| {
                let cases = document[setter.name()].as_array().into_iter().flatten();
                cases.map(move |item| {
                    setter_test(setter, item)
                        .ok_or(format!("a case of {setter} needs `href`, `new_value` and `expected`"))
                })
            };
            Self {
                standard: Standard::Whatwg,
                tests: Setter::ALL.iter().flat_map(of_setter).collect::<Result<_, _>>()?,
            }
        } else if items().any(|item| item["schema"].is_object()) {
            Self { standard: Standard::Rfc3986, tests: items().flat_map(json_schema_tests).collect() }
        } else {
            let tests = items().enumerate().map(|(index, item)| {
                wpt_test(item).ok_or(format!(
                    "case {} needs `input`, and `href`, `failure` or `output`, as in web-platform-tests",
                    index + 1
                ))
            });
            Self { standard: Standard::Whatwg, tests: tests.collect::<Result<_, _>>()? }
        };
        if suite.tests.is_empty() {
            return Err(
                "it has no cases in a form of web-platform-tests, or of the formats uri and uri-reference"
                    .to_owned(),
            );
        }
        if suite.tests.iter().any(|test| test.case.len() > Case::MAX_LENGTH) {
            return Err(format!("a case may have at most {} bytes", Case::MAX_LENGTH));
        }
        Ok(suite)
    }
}

fn wpt_test(item: &Value) -> Option<Test> {
    let input = item["input"].as_str()?;
    let parse = |input: String, expectation| {
        Some(Test { case: Case { op: Op::Parse, input: input.into(), base: Vec::new() }, expectation })
    };
    let fields = |fields: &[Component], value: &str| {
        Expectation::Fields(fields.iter().map(|&field| (field, value.to_owned())).collect())
    };
    // toascii.json and percent-encoding.json have an `output`, and their input is a part of a URL.
    match item.get("output") {
        // `https:///x` has the host `x`. No URL of that scheme has an empty one, whatever IDNA makes of it.
        Some(Value::Null | Value::String(_)) if input.is_empty() => {
            return parse("https://".to_owned(), Expectation::Rejected);
        }
        Some(Value::Null) => return parse(format!("https://{input}/x"), Expectation::Rejected),
        Some(Value::String(host)) => return parse(format!("https://{input}/x"), fields(&[Host], host)),
        Some(encodings) => {
            return parse(
                format!("https://a.example/?{input}#{input}"),
                fields(&[Query, Fragment], encodings["utf-8"].as_str()?),
            );
        }
        None => {}
    }
    let base = item["base"].as_str();
    let op = Op::implied(base.is_some());
    let case = Case { op, input: input.into(), base: base.unwrap_or_default().into() };
    if item["failure"] == true {
        return Some(Test { case, expectation: Expectation::Rejected });
    }
    item["href"].as_str()?;
    Some(Test { case, expectation: expected_fields(item) })
}

fn setter_test(setter: Setter, item: &Value) -> Option<Test> {
    let case = Case {
        op: Op::Set,
        input: setter.with(item["new_value"].as_str()?.as_bytes()),
        base: item["href"].as_str()?.into(),
    };
    item["expected"].is_object().then(|| Test { case, expectation: expected_fields(&item["expected"]) })
}

fn expected_fields(item: &Value) -> Expectation {
    let without = |key: &str, mark: char| item[key].as_str().map(|value| value.replacen(mark, "", 1));
    let plain = |key: &str| item[key].as_str().map(str::to_owned);
    let userinfo = plain("username")
        .zip(plain("password"))
        .map(|(user, password)| if password.is_empty() { user } else { format!("{user}:{password}") });
    let fields = [
        (Scheme, without("protocol", ':')),
        (Userinfo, userinfo),
        (Host, plain("hostname")),
        (Port, plain("port")),
        (Path, plain("pathname")),
        (Query, without("search", '?')),
        (Fragment, without("hash", '#')),
        (Serialized, plain("href")),
    ];
    Expectation::Fields(fields.into_iter().filter_map(|(field, value)| Some((field, value?))).collect())
}

fn json_schema_tests(group: &Value) -> impl Iterator<Item = Test> {
    group["tests"].as_array().into_iter().flatten().filter_map(|test| {
        let expectation = match (group["schema"]["format"].as_str()?, test["valid"].as_bool()?) {
            ("uri", valid) => Expectation::Uri { valid },
            ("uri-reference", true) => Expectation::Fields(Vec::new()),
            ("uri-reference", false) => Expectation::Rejected,
            _ => return None,
        };
        Some(Test {
            case: Case { op: Op::Parse, input: test["data"].as_str()?.into(), base: Vec::new() },
            expectation,
        })
    })
}

impl Expectation {
    /// What is wrong with a reading, if anything.
    pub(crate) fn unmet_by(&self, reading: &Reading) -> Option<String> {
        let is_uri = reading.is_accepted() && reading.value(Scheme).is_some();
        match self {
            _ if reading.crash.is_some() => Some(reading.outcome.to_string()),
            Self::Rejected => reading.is_accepted().then(|| "accepted, but should be rejected".to_owned()),
            Self::Uri { valid } => {
                (is_uri != *valid).then(|| if is_uri { "accepted" } else { "not read as a URI" }.to_owned())
            }
            Self::Fields(_) if reading.outcome == Outcome::Rejected => {
                Some("rejected, but should be accepted".to_owned())
            }
            Self::Fields(fields) => fields.iter().find_map(|(field, expected)| {
                let actual = match reading.field(*field) {
                    Field::NotExposed => return None,
                    Field::Absent => b"",
                    Field::Present(value) => value,
                };
                let [expected_text, actual_text] =
                    [expected.as_bytes(), actual].map(|value| safe_text::clipped(value, 40));
                (actual != expected.as_bytes()).then(|| format!("{field} {actual_text}, not {expected_text}"))
            }),
        }
    }
}
