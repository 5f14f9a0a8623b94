//! The project's own findings and acceptances, which every binary carries.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::record::Record;

/// The project's own catalogs, as they were when this binary was built: that of the linked crates, and
/// that of the bundled workers. A difference between the standards can be in both.
pub(super) static BUILT_IN: LazyLock<[BTreeMap<String, Record>; 2]> = LazyLock::new(|| {
    let parse = |files: &[u8]| {
        let records = files.split(|&byte| byte == 0).filter_map(|file| Record::parse(file).ok());
        records
            .filter(|record| record.history.is_none())
            .map(|record| (record.finding.id.clone(), record))
            .collect()
    };
    [
        parse(include_bytes!(concat!(env!("OUT_DIR"), "/baseline"))),
        parse(include_bytes!(concat!(env!("OUT_DIR"), "/workers-baseline"))),
    ]
});

pub(crate) fn built_in() -> impl Iterator<Item = &'static Record> {
    BUILT_IN.iter().flat_map(BTreeMap::values)
}

#[cfg(test)]
pub(crate) fn of_linked_crates() -> impl Iterator<Item = &'static Record> {
    BUILT_IN[0].values()
}
