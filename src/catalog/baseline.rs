//! The project's own findings and acceptances, which every binary carries.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::record::{Acceptance, Record};

/// The project's own catalogs, as they were when this binary was built: that of the linked crates, that of the bundled
/// workers under Debian's runtimes, and what current runtimes add. A difference between the standards can be in each.
pub(super) static BUILT_IN: LazyLock<[BTreeMap<String, Record>; 3]> = LazyLock::new(|| {
    let parse = |files: &[u8]| {
        let parse = |file| Record::parse(file).expect("a committed finding is readable, as a test checks");
        let records = files.split(|&byte| byte == 0).filter(|file| !file.is_empty()).map(parse);
        records
            .filter(|record| record.history.is_none())
            .map(|record| (record.finding.id.clone(), record))
            .collect()
    };
    [
        parse(include_bytes!(concat!(env!("OUT_DIR"), "/baseline"))),
        parse(include_bytes!(concat!(env!("OUT_DIR"), "/workers-baseline"))),
        parse(include_bytes!(concat!(env!("OUT_DIR"), "/current-baseline"))),
    ]
});

/// For each fault, the acceptance of its worst finding.
pub(super) static ACCEPTED_FAULTS: LazyLock<BTreeMap<String, &Acceptance>> = LazyLock::new(|| {
    let mut accepted: Vec<_> =
        built_in().filter_map(|record| Some((record.finding.fault(), record.accepted.as_ref()?))).collect();
    accepted.sort();
    accepted.into_iter().collect()
});

pub(crate) fn built_in() -> impl Iterator<Item = &'static Record> {
    BUILT_IN.iter().flat_map(BTreeMap::values)
}

/// What the runtimes of the tests can show.
#[cfg(test)]
pub(crate) fn under_tested_runtimes() -> impl Iterator<Item = &'static Record> {
    let is_of_php =
        |record: &&Record| record.finding.at_fault.as_deref().is_some_and(crate::test_support::needs_php_85);
    BUILT_IN[..2].iter().flat_map(BTreeMap::values).chain(BUILT_IN[2].values().filter(is_of_php))
}

#[cfg(test)]
pub(crate) fn of_linked_crates() -> impl Iterator<Item = &'static Record> {
    BUILT_IN[0].values()
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_committed_finding_is_readable_and_accepted() {
        assert!(super::BUILT_IN.iter().all(|catalog| catalog.len() > 20));
        for record in super::built_in() {
            let covers = |acceptance: &super::Acceptance| acceptance.severity >= record.finding.severity;
            assert!(record.accepted.as_ref().is_some_and(covers), "{}", record.finding.id);
        }
    }
}
