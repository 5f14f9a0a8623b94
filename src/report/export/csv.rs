//! CSV for spreadsheets. The exact bytes are in the hex columns.

use crate::model::json::Bytes;
use crate::model::safe_text;
use crate::report::{Entry, list};

const HEADER: &str = "id,status,severity,op,component,verdict,at_fault,cause,witness,base,expected,actual,\
                      readable_witness,readable_base,effect,witness_hex,base_hex\r\n";

/// Spreadsheets take the full-width forms too.
const FORMULA_MARKS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

pub(crate) fn render(entries: &[Entry<'_>]) -> String {
    entries.iter().fold(HEADER.to_owned(), |text, entry| text + &row(entry))
}

fn row(Entry { finding, status }: &Entry<'_>) -> String {
    let shown = |bytes: Option<&Bytes>| bytes.map(|bytes| safe_text::visible(&bytes.0)).unwrap_or_default();
    // Bare digits would be read as a number.
    let exact =
        |bytes: Option<&Bytes>| bytes.map(|bytes| format!("0x{}", hex::encode(&bytes.0))).unwrap_or_default();
    let (minimal, readable) = (&finding.witness, &finding.effect.witness);
    let cells = [
        finding.id.clone(),
        status.to_string(),
        finding.severity.to_string(),
        finding.op.to_string(),
        finding.component.to_string(),
        finding.verdict.to_string(),
        finding.at_fault.clone().unwrap_or_default(),
        finding.cause.clone().unwrap_or_default(),
        shown(Some(&minimal.input)),
        shown(minimal.base.as_ref()),
        list::reading(finding, &finding.expected, usize::MAX),
        list::reading(finding, &finding.actual, usize::MAX),
        shown(Some(&readable.input)),
        shown(readable.base.as_ref()),
        finding.effect.text.clone(),
        exact(Some(&minimal.input)),
        exact(minimal.base.as_ref()),
    ];
    cells.map(|text| cell(&text)).join(",") + "\r\n"
}

fn cell(content: &str) -> String {
    let starts_formula = |text: &str| text.trim_start_matches([' ', '"']).starts_with(FORMULA_MARKS);
    let content = safe_text::prose(content);
    let mut safe = String::from(if starts_formula(&content) { "'" } else { "" });
    for (at, c) in content.char_indices() {
        match c {
            '"' => safe += "\"\"",
            // Where the separator is a semicolon, a cell starts here.
            ';' if starts_formula(&content[at + 1..]) => safe += "‹3B›",
            _ => safe.push(c),
        }
    }
    format!("\"{safe}\"")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::test_support::seeded(2048))]

        #[test]
        fn no_cell_starts_a_formula_whichever_the_separator(content in "[=+@＝a;,\" \t\r\n-]{0,6}") {
            let written = cell(&content);
            prop_assert!(!written.contains(['\t', '\r', '\n']));
            prop_assert!(!written[1..written.len() - 1].replace("\"\"", "").contains('"'));
            for part in written.split(';') {
                prop_assert!(!part.trim_start_matches([' ', '"']).starts_with(FORMULA_MARKS), "{}", written);
            }
        }
    }
}
