//! One sentence on what a difference does: "url goes to a.example, http goes to b.example".

use crate::model::Standard;
use crate::model::{Component, Crash, Op, Outcome, Reading, Severity, safe_text};
use crate::oracle::{Examination, Leg, Observation, Oracle, ParserId, Readings, Rereading, effect};

pub(crate) fn tell(oracle: &Oracle, op: Op, observation: &Observation, examination: &Examination) -> String {
    let Some(Rereading { output, writers, readings }) = examination.rereading(observation) else {
        return between_parsers(oracle, op, observation, &examination.readings);
    };
    let (output, component) = (safe_text::clipped(output, 80), observation.component);
    let Leg::Itself(writer) = observation.leg else {
        let writer = writers.iter().find(|writer| !writer.is_reference()).unwrap_or(&writers[0]);
        return format!(
            "{} writes {output}, and there {}",
            oracle.name(*writer),
            between_parsers(oracle, op, observation, readings)
        );
    };
    let ([before, after], name) = (examination.sides(observation), oracle.name(writer));
    match after.outcome {
        Outcome::Accepted => format!(
            "{name} {}, writes {output}, and there {}",
            value(before, component),
            value(after, component)
        ),
        outcome => format!("{name} writes {output}, and there it has {outcome}"),
    }
}

fn between_parsers(oracle: &Oracle, op: Op, observation: &Observation, readings: &Readings) -> String {
    let component = observation.component;
    let [expected, actual] = observation.leg.ends();
    let name = |id: ParserId| oracle.name(id);
    if let Some(crash) = readings[actual].crash {
        return of_crash(name(actual), crash, readings[actual].message().unwrap_or_default());
    }
    let same_value = component != Component::Serialized
        && !readings[expected].differences(&readings[actual]).contains(component);
    let is_second_reader = observation.leg.at_fault().is_some() && observation.severity > Severity::Low;
    // A real parser that reads as a reference does says more than the reference's name.
    let stand_in = |end: ParserId| {
        let reads_alike = |&id: &ParserId| match &readings[id] {
            reading if same_value => reading.outcome == readings[end].outcome,
            reading => {
                reading.is_accepted()
                    && reading.exposed.contains(component)
                    && reading.value(component) == readings[end].value(component)
            }
        };
        let follows_whatwg = |id: ParserId| id.standard == Standard::Whatwg;
        let is_kin = |&id: &ParserId| match observation.leg {
            Leg::Standards(Standard::Whatwg) => follows_whatwg(id) == follows_whatwg(end),
            _ => id.standard == end.standard,
        };
        let subjects: Vec<ParserId> =
            if end.is_reference() { oracle.subjects().collect() } else { Vec::new() };
        let references = Standard::ALL.iter().copied().map(ParserId::reference_for);
        let order =
            subjects.iter().copied().filter(is_kin).chain([end]).chain(subjects.clone()).chain(references);
        // A parser of the URL Standard agrees with a plain split only by chance, but may be why the effect is rated so.
        order
            .filter(|&id| end == actual || id != actual)
            .filter(|&id| {
                readings[end].is_accepted() || same_value || is_second_reader || !follows_whatwg(id)
            })
            .find(reads_alike)
            .unwrap_or(end)
    };
    let clause = |id: ParserId| match &readings[id] {
        reading if same_value => format!("{} {}", name(id), outcome(reading, component)),
        reading if reading.is_accepted() && op == Op::Relative && id == actual => {
            let reference = safe_text::clipped(reading.value(Component::Serialized).unwrap_or_default(), 80);
            format!("{} gives {reference}, with which one {}", name(id), value(reading, component))
        }
        reading if op == Op::Relative => format!("but in the URL one {}", value(reading, component)),
        reading if op == Op::Set && id.is_reference() && id != ParserId::WHATWG => {
            format!("but with just the value in its place one {}", value(reading, component))
        }
        reading if reading.is_accepted() => format!("{} {}", name(id), value(reading, component)),
        reading => format!("{} rejects it, and a plain split {}", name(id), value(reading, component)),
    };
    if op == Op::Relative || op == Op::Set && expected != ParserId::WHATWG {
        return format!("{}, {}", clause(actual), clause(expected));
    }
    let mut other = stand_in(expected);
    if is_second_reader && !same_value && !readings[other].is_accepted() {
        // Nobody goes by the plain split, so the severity comes from one that reads in a third way.
        let is_why = |&id: &ParserId| {
            readings[id].is_accepted()
                && readings[id].exposed.contains(component)
                && effect::between(component, &readings[id], &readings[actual]) >= observation.severity
        };
        other = oracle.subjects().chain([ParserId::WHATWG]).find(is_why).unwrap_or(other);
    }
    format!("{}, {}", clause(stand_in(actual)), clause(other))
}

pub(super) fn of_crash(parser: &str, crash: Crash, message: &str) -> String {
    let verb = match crash {
        Crash::Panic => "panics",
        Crash::Abort => "aborts",
        Crash::Hang => "hangs",
    };
    format!("{parser} {verb} ({})", safe_text::prose(&message.chars().take(160).collect::<String>()))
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
        (Component::Host, Some(host)) => format!("goes to {}", safe_text::clipped(host, 80)),
        (Component::Serialized, Some(value)) => format!("writes {}", safe_text::clipped(value, 80)),
        (Component::Chosen, Some(value)) => format!("chooses {}", safe_text::clipped(value, 80)),
        (Component::Nested, Some(value)) => format!("nests {}", safe_text::clipped(value, 80)),
        (Component::Decoded, Some(value)) => format!("decodes to {}", safe_text::clipped(value, 80)),
        (Component::Encoded, Some(value)) => format!("encodes to {}", safe_text::clipped(value, 80)),
        (_, Some(value)) => format!("reads the {component} {}", safe_text::clipped(value, 80)),
    }
}
