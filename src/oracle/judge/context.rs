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
        let reads_alike = |(id, other): (ParserId, &Reading)| {
            reading.exposed.contains(component)
                && other.value(component) == reading.value(component)
                // The URL Standard agrees with a plain split only by chance, but does remove the same dot segments.
                && (id.standard != Standard::Whatwg || component == Component::Segments)
        };
        reading.is_accepted()
            || matches!(self.readers, Readers::Assumed)
            || self.accepting(component).any(reads_alike)
    }

    /// How far apart two readings are in a component, whoever reads so.
    pub(super) fn distance(&self, component: Component, expected: &Reading, actual: &Reading) -> Severity {
        if component == Component::Crash {
            Severity::High
        } else if !actual.exposed.contains(component) {
            Severity::Low
        } else if expected.invalid.contains(component) {
            effect::between(component, expected, actual).max(Severity::Low)
        } else {
            effect::between(component, expected, actual)
        }
    }

    /// How much it matters that a parser gives the actual reading, and not the expected one. It takes two parsers
    /// that accept to be led apart, so where the reference rejects, another must read something else.
    pub(super) fn severity(
        &self,
        component: Component,
        expected: &Reading,
        actual: &Reading,
        reference: &Reading,
    ) -> Severity {
        let distance = self.distance(component, expected, actual);
        let is_read = reference.is_accepted() || matches!(self.readers, Readers::Assumed);
        if distance <= Severity::Low || component == Component::Crash || is_read {
            return distance;
        }
        // A third value counts only if it is this difference that leads to another place. Otherwise the tab in
        // `http://0x7f.1‹tab›/` would be rated by what the URL Standard makes of the number.
        let goes_elsewhere = effect::goes_elsewhere(component, expected, actual);
        let is_led_apart = |other: &Reading| {
            let means_the_same = |reading| effect::between(component, reading, other) == Severity::Info;
            !means_the_same(actual)
                && (means_the_same(expected) || means_the_same(reference) || goes_elsewhere)
        };
        if self.accepting(component).any(|(_, other)| is_led_apart(other)) { distance } else { Severity::Low }
    }

    /// Whether it is an acceptance, or a plain split and a lenient parser reads the same in any spelling.
    pub(super) fn is_followed(&self, component: Component, reading: &Reading) -> bool {
        let follows = |(id, other): (ParserId, &Reading)| {
            id.standard != Standard::Whatwg && effect::between(component, reading, other) == Severity::Info
        };
        self.is_read(component, reading) || self.accepting(component).any(follows)
    }

    /// The readers that accept, and expose this component.
    fn accepting(&self, component: Component) -> impl Iterator<Item = (ParserId, &Reading)> {
        let counts = move |id: &ParserId| match self.readers {
            Readers::Only(only) => *id == only || id.is_reference(),
            Readers::Present | Readers::Assumed => true,
        };
        let all = self.participants.iter().map(|it| it.id).filter(counts).map(|id| (id, &self.readings[id]));
        all.filter(move |(_, reading)| reading.is_accepted() && reading.exposed.contains(component))
    }
}
