//! A few lines of Rust that print a linked crate's reading of a witness.

use crate::parsers::linked;
use crate::triage::Finding;

pub(super) fn program(finding: &Finding) -> Option<String> {
    // A release such as `url@2.5.2` is called like the linked one.
    let linked = linked::named(finding.actual.parser.split('@').next()?)?;
    let (_, call) = linked.snippets.iter().find(|(op, _)| *op == finding.op)?;
    let binding = |name: &str, bytes: &[u8]| {
        Some(format!("    let {name} = \"{}\";\n", std::str::from_utf8(bytes).ok()?.escape_default()))
    };
    let base = finding.witness.base.as_ref().map_or(Some(String::new()), |base| binding("base", &base.0))?;
    let input = binding("input", &finding.witness.input.0)?;
    Some(format!(
        "fn main() {{\n{base}{input}    let result = {call};\n    println!(\"{{result:?}}\");\n}}\n"
    ))
}
