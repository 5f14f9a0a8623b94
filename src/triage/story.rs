//! One sentence on what a difference does: "url goes to a.example, http goes to b.example".

use crate::model::{Component, Crash, Outcome, Reading, text};
use crate::oracle::{Examination, FIRST_SUBJECT, Leg, Observation, Oracle, Rereading};
use crate::parsers::Standard;

pub(crate) fn tell(oracle: &Oracle, observation: &Observation, examination: &Examination) -> String {
    let Some(Rereading { output, writers, readings }) = examination.rereading(observation) else {
        return between_parsers(oracle, observation, &examination.readings);
    };
    let (output, component) = (text::clipped(output, 80), observation.component);
    let Leg::Itself(writer) = observation.leg else {
        let writer = writers.iter().find(|&&writer| writer >= FIRST_SUBJECT).unwrap_or(&writers[0]);
        return format!(
            "{} writes {output}, and there {}",
            oracle.parser(*writer).name(),
            between_parsers(oracle, observation, readings)
        );
    };
    let ([before, after], name) = (examination.sides(oracle, observation), oracle.parser(writer).name());
    match after.outcome {
        Outcome::Accepted => format!(
            "{name} {}, writes {output}, and there {}",
            value(before, component),
            value(after, component)
        ),
        outcome => format!("{name} writes {output}, and there it has {outcome}"),
    }
}

fn between_parsers(oracle: &Oracle, observation: &Observation, readings: &[Reading]) -> String {
    let component = observation.component;
    let [expected, actual] = oracle.ends(observation.leg);
    let name = |index: usize| oracle.parser(index).name();
    if let Some(crash) = readings[actual].crash {
        return crash_story(name(actual), crash, readings[actual].message.as_deref().unwrap_or_default());
    }
    let same_value = !readings[expected].differences(&readings[actual]).contains(component);
    // A real parser that reads as a reference does says more than the reference's name.
    let stand_in = |end: usize| {
        let reads_alike = |&index: &usize| match &readings[index] {
            reading if same_value => reading.outcome == readings[end].outcome,
            reading => {
                reading.is_accepted()
                    && reading.exposed.contains(component)
                    && reading.value(component) == readings[end].value(component)
            }
        };
        let follows_whatwg = |index: usize| oracle.parser(index).standard() == Standard::Whatwg;
        let is_kin = |&index: &usize| match observation.leg {
            Leg::Standards(Standard::Whatwg) => follows_whatwg(index) == follows_whatwg(end),
            _ => oracle.parser(index).standard() == oracle.parser(end).standard(),
        };
        let subjects = || (FIRST_SUBJECT..readings.len()).filter(|_| end < FIRST_SUBJECT);
        let order = subjects().filter(is_kin).chain([end]).chain(subjects()).chain(0..FIRST_SUBJECT);
        // A parser of the URL Standard agrees with a plain split only by chance.
        order
            .filter(|&index| end == actual || index != actual)
            .filter(|&index| readings[end].is_accepted() || same_value || !follows_whatwg(index))
            .find(reads_alike)
            .unwrap_or(end)
    };
    let clause = |index: usize| match &readings[index] {
        reading if same_value => format!("{} {}", name(index), outcome(reading, component)),
        reading if reading.is_accepted() => format!("{} {}", name(index), value(reading, component)),
        reading => format!("{} rejects it, and a plain split {}", name(index), value(reading, component)),
    };
    format!("{}, {}", clause(stand_in(actual)), clause(stand_in(expected)))
}

pub(super) fn crash_story(parser: &str, crash: Crash, message: &str) -> String {
    let verb = match crash {
        Crash::Panic => "panics",
        Crash::Abort => "aborts",
        Crash::Hang => "hangs",
    };
    format!("{parser} {verb} ({})", text::prose(&message.chars().take(160).collect::<String>()))
}

fn outcome(reading: &Reading, component: Component) -> String {
    let shown = if reading.exposed.contains(component) { component } else { Component::Host };
    match reading.outcome {
        Outcome::Accepted if reading.value(shown).is_some_and(|value| !value.is_empty()) => {
            format!("accepts it and {}", value(reading, shown))
        }
        Outcome::Accepted => "accepts it".to_owned(),
        _ => "rejects it".to_owned(),
    }
}

fn value(reading: &Reading, component: Component) -> String {
    match (component, reading.value(component)) {
        (_, None) => format!("reads no {component}"),
        (_, Some([])) => format!("reads an empty {component}"),
        (Component::Host, Some(host)) => format!("goes to {}", text::clipped(host, 80)),
        (Component::Chosen, Some(value)) => format!("chooses {}", text::clipped(value, 80)),
        (Component::Nested, Some(value)) => format!("nests {}", text::clipped(value, 80)),
        (Component::Decoded, Some(value)) => format!("decodes to {}", text::clipped(value, 80)),
        (Component::Encoded, Some(value)) => format!("encodes to {}", text::clipped(value, 80)),
        (_, Some(value)) => format!("reads the {component} {}", text::clipped(value, 80)),
    }
}
