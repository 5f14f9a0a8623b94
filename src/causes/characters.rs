//! What causes need to know of a character: its value as a digit, and in which version of Unicode it
//! came, as a parser's tables are often a few versions behind.

use std::sync::OnceLock;

use icu_properties::CodePointMapData;
use icu_properties::props::GeneralCategory;
use regex_syntax::hir::{Class, ClassUnicode, Hir, HirKind};

#[derive(Clone, Copy)]
pub(super) enum Unicode {
    V3_2,
    V13,
    V15_0,
    V15_1,
    V16,
}

const NUMBERS: [&str; 5] = ["3.2", "13.0", "15.0", "15.1", "16.0"];

pub(super) fn is_newer_than(version: Unicode, c: char) -> bool {
    static ASSIGNED: [OnceLock<ClassUnicode>; NUMBERS.len()] = [const { OnceLock::new() }; NUMBERS.len()];
    let ranges = ASSIGNED[version as usize].get_or_init(|| assigned_by(NUMBERS[version as usize])).ranges();
    ranges.get(ranges.partition_point(|range| range.end() < c)).is_none_or(|range| c < range.start())
}

/// The ASCII form of a decimal digit of any script. Unicode keeps each script's ten in a row.
pub(super) fn digit(c: char) -> Option<u8> {
    let is_digit =
        |c: &char| CodePointMapData::<GeneralCategory>::new().get(*c) == GeneralCategory::DecimalNumber;
    let place = ('\0'..=c).rev().take_while(is_digit).count().checked_sub(1)?;
    Some(b'0' + (place % 10) as u8)
}

fn assigned_by(version: &str) -> ClassUnicode {
    match regex_syntax::parse(&format!(r"\p{{Age={version}}}")).map(Hir::into_kind) {
        Ok(HirKind::Class(Class::Unicode(characters))) => characters,
        _ => unreachable!("regex-syntax knows Unicode {version}"),
    }
}
