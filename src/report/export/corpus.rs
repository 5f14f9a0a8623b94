//! A corpus and a dictionary for libFuzzer and its kin.

use std::collections::BTreeSet;
use std::path::PathBuf;

use crate::operations::generator::dictionary::TOKENS;
use crate::report::Entry;

/// libFuzzer ignores a longer word.
const LONGEST_WORD: usize = 64;

/// A folder for each operation, and the dictionary beside them.
pub(crate) fn files(entries: &[Entry<'_>]) -> Vec<(PathBuf, Vec<u8>)> {
    let mut files = vec![("url.dict".into(), dictionary(entries).into_bytes())];
    for Entry { finding, .. } in entries {
        for (case, ending) in super::witnesses(finding).iter().zip(["", ".readable"]) {
            files.push((
                [finding.op.name(), &format!("{}{ending}", finding.id)].iter().collect(),
                case.to_fuzz_input(),
            ));
        }
    }
    files
}

/// The search's own tokens, and the minimal witnesses.
pub(crate) fn dictionary(entries: &[Entry<'_>]) -> String {
    let witnesses = entries.iter().map(|entry| &entry.finding.witness.input.0);
    let words: BTreeSet<&Vec<u8>> =
        TOKENS.iter().chain(witnesses).filter(|word| (1..=LONGEST_WORD).contains(&word.len())).collect();
    let escaped = |&byte: &u8| match byte.is_ascii_graphic() && !b"\"\\".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("\\x{byte:02X}"),
    };
    words.iter().map(|word| format!("\"{}\"\n", word.iter().map(escaped).collect::<String>())).collect()
}
