//! The bytes of a witness that its finding cannot do without.

use std::ops::Range;

use super::finding::Finding;
use super::recheck::Recheck;
use crate::model::{Case, Component};
use crate::oracle::byte_classes::Class;
use crate::oracle::{Observation, Oracle};
use crate::strict::split;

/// A longer witness is long because its length matters.
const LONGEST_PROBED: usize = 200;

/// For each byte of the input, and then of the base, whether it decides.
pub(crate) type Marks = [Vec<bool>; 2];

/// A character decides if the difference goes both when it is deleted and when it is made an `a`.
pub(crate) fn deciding_bytes(oracle: &Oracle, case: &Case, observation: &Observation) -> Option<Marks> {
    if case.len() > LONGEST_PROBED {
        return None;
    }
    let recheck = Recheck::new(oracle);
    let is_alone = recheck.shows_alone(case, observation);
    let shows = |case: &Case| {
        if is_alone { recheck.shows_alone(case, observation) } else { recheck.shows(case, observation) }
    };
    // Most differences need a scheme of some kind, which is no news.
    let beyond_scheme = |mut marks: Marks| {
        for (marks, text) in marks.iter_mut().zip([&case.input, &case.base]) {
            marks[..text.len() - split::scheme(text).1.len()].fill(false);
        }
        Some(marks).filter(|marks| marks.iter().flatten().any(|&mark| mark))
    };
    let each_alone = probe(case, false, &shows);
    if observation.component == Component::Scheme && each_alone[0].contains(&true) {
        return Some(each_alone);
    }
    // Where either of two characters would do, neither decides alone.
    beyond_scheme(each_alone).or_else(|| {
        let in_turn = probe(case, true, &shows);
        Some(beyond_scheme(in_turn.clone()).unwrap_or(in_turn))
    })
}

fn probe(case: &Case, keeps_edits: bool, shows: &dyn Fn(&Case) -> bool) -> Marks {
    let mut now = case.clone();
    [false, true].map(|is_base| {
        let text = if is_base { &case.base } else { &case.input };
        let mut marks = vec![false; text.len()];
        for range in characters(text).into_iter().rev() {
            let edited = |with: &[u8]| {
                let mut edited = now.clone();
                if is_base { &mut edited.base } else { &mut edited.input }
                    .splice(range.clone(), with.to_vec());
                edited
            };
            match [&b""[..], b"a"].into_iter().map(edited).find(shows) {
                Some(edited) if keeps_edits => now = edited,
                Some(_) => {}
                None => marks[range].fill(true),
            }
        }
        marks
    })
}

/// Each character, and each byte that is part of none.
pub(crate) fn characters(text: &[u8]) -> Vec<Range<usize>> {
    let lengths = text
        .utf8_chunks()
        .flat_map(|chunk| chunk.valid().chars().map(char::len_utf8).chain(chunk.invalid().iter().map(|_| 1)));
    lengths.scan(0, |end, length| Some(std::mem::replace(end, *end + length)..*end)).collect()
}

/// Without the parser to ask: the odd bytes of the readable witness whose kind the minimal one has too.
pub(crate) fn likely_bytes(finding: &Finding) -> Marks {
    let (minimal, readable) =
        (finding.witness.to_case(finding.op), finding.effect.witness.to_case(finding.op));
    let mut kinds: Vec<Class> = Vec::new();
    for byte in [minimal.input, minimal.base].concat() {
        if !byte.is_ascii_lowercase() && !b":/.".contains(&byte) && !kinds.contains(&Class::of(byte)) {
            kinds.push(Class::of(byte));
        }
    }
    [readable.input, readable.base]
        .map(|text| text.iter().map(|&byte| kinds.contains(&Class::of(byte))).collect())
}
