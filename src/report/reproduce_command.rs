//! A command line that repeats a finding, safe to paste into a shell.

use crate::model::{Case, runs, safe_text};
use crate::parsers::linked;
use crate::triage::Finding;

/// The shell repeats the runs of a longer one.
const LONGEST_WORD: usize = 400;

/// `worker` is the option that defines the parser at fault, if it is one of the user's.
pub(super) fn finding(finding: &Finding, worker: Option<&str>) -> String {
    match &finding.audit {
        Some(story) => {
            let [check, used] = [&story.check, &story.used].map(|name| quoted(name));
            let settings: String =
                story.settings.iter().flatten().map(|setting| format!(" {}", quoted(setting))).collect();
            let stages = if story.fetch.is_some() {
                format!("--fetch={check}")
            } else {
                format!("--check={check} --use={used}")
            };
            format!("urldiff audit {stages} --policy {}{settings}", story.policy)
        }
        None if finding.growth.is_some() => {
            // The guards are no parser, and come with the decoder.
            let name = if finding.actual.parser == "guard" { "strict" } else { &finding.actual.parser };
            let worker = worker.map(|option| format!(" {}", quoted(option))).unwrap_or_default();
            format!("urldiff growth --parsers={}{worker} --op {}", quoted(name), finding.op)
        }
        None if finding.needs_debug_assertions() => {
            format!("cargo fuzz run -s none {0} corpus/findings/{0}/{1}", finding.op, finding.id)
        }
        None => command(&finding.effect.witness.to_case(finding.op), finding.at_fault.as_deref(), worker),
    }
}

/// `parser` is named unless it takes part anyway.
pub(super) fn command(case: &Case, parser: Option<&str>, worker: Option<&str>) -> String {
    let is_printable = |text: &[u8]| text.iter().all(|&byte| byte == b' ' || byte.is_ascii_graphic());
    let in_hex = !is_printable(&case.input) || !is_printable(&case.base);
    let word = |text: &[u8]| {
        let text = if in_hex { hex::encode(text) } else { String::from_utf8_lossy(text).into_owned() };
        let piece = |(unit, count): (&str, usize)| match count {
            1 => quoted(unit),
            _ => format!("\"$(yes -- {} | head -n {count} | tr -d '\\n')\"", quoted(unit)),
        };
        if text.len() > LONGEST_WORD {
            runs::split(&text).into_iter().map(piece).collect()
        } else {
            quoted(&text)
        }
    };
    let mut line = "urldiff compare".to_owned();
    if let Some(name) = parser.filter(|name| linked::named(name).is_none()) {
        line += &format!(" --parsers={}", quoted(name));
    }
    if let Some(option) = worker {
        line += &format!(" {}", quoted(option));
    }
    if !case.op.is_implied() {
        line += &format!(" --op {}", case.op);
    }
    if in_hex {
        line += " --hex";
    }
    if let Some(base) = case.base() {
        line += &format!(" --base={}", word(base));
    }
    if !in_hex && case.input.starts_with(b"-") {
        line += " --";
    }
    format!("{line} {}", word(&case.input))
}

fn quoted(name: &str) -> String {
    shlex::try_quote(&safe_text::prose(name)).expect("prose has no NUL").into_owned()
}
