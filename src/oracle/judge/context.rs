//! The readings of one request while they are being judged, and how severe a difference among them is.

use crate::model::{Component, Reading, Severity, Standard};
use crate::oracle::participant::Participant;
use crate::oracle::profile::Profile;
use crate::oracle::{ParserId, Readings, effect};

#[derive(Clone, Copy)]
pub(in crate::oracle) struct Context<'a> {
    pub participants: &'a [Participant],
    pub readings: &'a Readings,
    pub readers: Readers,
}

/// Who is taken to go by a plain split.
#[derive(Clone, Copy)]
pub(in crate::oracle) enum Readers {
    /// Those that take part and read so.
    Present,
    /// As if this were the only subject.
    Only(ParserId),
    /// As if there were always one.
    Assumed,
}

impl<'a> Context<'a> {
    pub(in crate::oracle) fn new(participants: &'a [Participant], readings: &'a Readings) -> Self {
        Self { participants, readings, readers: Readers::Present }
    }

    pub(super) fn profile(&self, id: ParserId) -> &'a Profile {
        self.participants[id.place()].profile()
    }

    /// Whether anybody goes by this reading's value: it is an acceptance, or it is a plain split
    /// and a lenient parser reads the same.
    pub(super) fn is_read(&self, component: Component, reading: &Reading) -> bool {
        let reads_alike = |id: ParserId| {
            let other = &self.readings[id];
            other.is_accepted()
                && other.exposed.and(reading.exposed).contains(component)
                && other.value(component) == reading.value(component)
                // The URL Standard agrees with a plain split only by chance, but does remove the same dot segments.
                && (id.standard != Standard::Whatwg || component == Component::Segments)
        };
        let mut ids = self.participants.iter().map(|participant| participant.id);
        reading.is_accepted()
            || match self.readers {
                Readers::Present => ids.any(reads_alike),
                Readers::Only(only) => ids.filter(|&id| id == only || id.is_reference()).any(reads_alike),
                Readers::Assumed => true,
            }
    }

    /// How much it matters that a parser gives the actual reading, and not the expected one.
    pub(super) fn severity(&self, component: Component, expected: &Reading, actual: &Reading) -> Severity {
        if component == Component::Crash {
            return Severity::High;
        }
        if !actual.exposed.contains(component) {
            return Severity::Low;
        }
        let mut severity = effect::between(component, expected, actual);
        if expected.invalid.contains(component) {
            severity = severity.max(Severity::Low);
        }
        // It takes two readers to be led apart.
        let is_read = expected.is_accepted()
            || expected.present.contains(component) && self.is_read(component, expected);
        if is_read { severity } else { severity.min(Severity::Low) }
    }
}
