//! Reads `tests/recorded/911d604`, and repeats its runs.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;

use crate::support::{Run, Sandbox};

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/recorded/911d604").join(name)
}

pub fn text(name: &str) -> String {
    let text = std::fs::read_to_string(path(name)).unwrap();
    assert!(!text.is_empty(), "{name}");
    text
}

/// The values of JSON Lines, or the one of a document.
pub fn values(text: &str) -> Vec<Value> {
    serde_json::Deserializer::from_str(text).into_iter().map(Result::unwrap).collect()
}

/// A copy of the user's project: `urldiff.toml`, the workers, and `results`.
pub fn project() -> Sandbox {
    fn copy(from: &Path, name: &Path, sandbox: &Sandbox) {
        for entry in std::fs::read_dir(from).unwrap().map(Result::unwrap) {
            let name = name.join(entry.file_name());
            if entry.path().is_dir() {
                copy(&entry.path(), &name, sandbox);
            } else {
                sandbox.write(name.to_str().unwrap(), std::fs::read(entry.path()).unwrap());
            }
        }
    }
    let sandbox = Sandbox::new();
    copy(&path("project"), Path::new(""), &sandbox);
    sandbox
}

/// One command line, and what the release made of it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recording {
    pub arguments: Vec<String>,
    /// The file of the project that was its standard input.
    input: Option<String>,
    status: i32,
    /// The file in `outputs` that has its standard output.
    pub output: Option<String>,
}

pub fn runs() -> impl Iterator<Item = Recording> {
    values(&text("runs.jsonl")).into_iter().map(|row| serde_json::from_value(row).unwrap())
}

impl Recording {
    pub fn uses_scripted_worker(&self) -> bool {
        self.arguments.iter().any(|argument| argument == "scripted")
    }

    /// Runs today's binary, which must exit as the release did.
    pub fn repeat(&self, project: &Sandbox) -> Run {
        let input = self.input.as_ref().map(|name| project.read(name)).unwrap_or_default();
        let run = project.feed(&self.arguments, input.as_bytes());
        assert_eq!(run.status, self.status, "{:?}\n{}{}", self.arguments, run.out, run.err);
        run
    }
}

/// Whether `now` has all that `then` had, with the same values. An object may have gained keys.
pub fn includes(now: &Value, then: &Value) -> bool {
    match (now, then) {
        (Value::Object(now), Value::Object(then)) => {
            then.iter().all(|(key, then)| now.get(key).is_some_and(|now| includes(now, then)))
        }
        _ => now == then,
    }
}
