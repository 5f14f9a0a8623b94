//! In which version of Unicode a character came. A parser's tables are often a few versions behind.

use std::sync::OnceLock;

use regex_syntax::hir::{Class, ClassUnicode, Hir, HirKind};

#[derive(Clone, Copy)]
pub(crate) enum Unicode {
    V3_2,
    V13,
    V15_0,
    V15_1,
    V16,
}

const NUMBERS: [&str; 5] = ["3.2", "13.0", "15.0", "15.1", "16.0"];

pub(crate) fn is_newer_than(version: Unicode, c: char) -> bool {
    static ASSIGNED: [OnceLock<ClassUnicode>; NUMBERS.len()] = [const { OnceLock::new() }; NUMBERS.len()];
    let ranges = ASSIGNED[version as usize].get_or_init(|| assigned_by(NUMBERS[version as usize])).ranges();
    ranges.get(ranges.partition_point(|range| range.end() < c)).is_none_or(|range| c < range.start())
}

fn assigned_by(version: &str) -> ClassUnicode {
    match regex_syntax::parse(&format!(r"\p{{Age={version}}}")).map(Hir::into_kind) {
        Ok(HirKind::Class(Class::Unicode(characters))) => characters,
        _ => unreachable!("regex-syntax knows Unicode {version}"),
    }
}
