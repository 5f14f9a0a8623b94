//! Where in its source a subject goes wrong: the lines that a witness runs, and its nearest harmless neighbour does not.

use std::collections::BTreeSet;

use crate::model::coverage::{Line, is_own};
use crate::model::{Case, Purpose, Request};
use crate::oracle::{Examination, Oracle, ParserId};
use crate::parsers::worker::{Point, Tracer};

const MOST_PLACES: usize = 60;

pub(crate) struct Suspects {
    pub neighbour: Case,
    /// The likeliest first.
    pub lines: Vec<Line>,
}

/// `None` if the witness runs no point of its own, as when a regex does all the work.
pub(crate) fn find(
    oracle: &Oracle,
    subject: ParserId,
    tracer: &mut Tracer,
    witness: &Case,
) -> Option<Suspects> {
    let is_wrong = |examination: &Examination| {
        examination
            .observations
            .iter()
            .any(|seen| seen.leg.at_fault() == Some(subject) && seen.cause().is_none())
    };
    let cases: Vec<Case> = [witness.clone()].into_iter().chain(neighbours(witness)).collect();
    let requests: Vec<Request<'_>> = cases.iter().map(|case| case.request(Purpose::Search)).collect();
    let examinations = oracle.examine_all(&requests);
    if !is_wrong(&examinations[0]) {
        return None;
    }
    let mut run = |case: &Case| {
        tracer.forget();
        Some(tracer.trace(&[&Case { op: case.op.primitive(), ..case.clone() }])?.remove(0))
    };
    let own = run(witness)?;
    let mut nearest: Option<(usize, &Case, BTreeSet<Point>)> = None;
    for (case, _) in cases.iter().zip(&examinations).filter(|(_, examination)| !is_wrong(examination)) {
        let theirs: BTreeSet<Point> = run(case)?.into_iter().collect();
        let apart = own.iter().filter(|point| !theirs.contains(point)).count();
        if apart > 0 && nearest.as_ref().is_none_or(|(least, ..)| apart < *least) {
            nearest = Some((apart, case, theirs));
        }
    }
    let (_, neighbour, theirs) = nearest?;
    let shared: BTreeSet<(&str, u32)> = theirs.iter().map(|point| (&point.file[..], point.line)).collect();
    let mut places: Vec<(&str, u32)> = Vec::new();
    for point in own.iter().filter(|point| !theirs.contains(point)) {
        if !places.contains(&(&point.file, point.line)) {
            places.push((&point.file, point.line));
        }
    }
    // A line that the neighbour runs in part is only the test that leads to the fault.
    places.sort_by_key(|place| (!is_own(place.0), shared.contains(place)));
    let lines = places.into_iter().flat_map(|(file, line)| tracer.quote(file, line)).collect();
    Some(Suspects { neighbour: neighbour.clone(), lines })
}

/// The witness with one byte left out or changed. In a long one, some places stand for the rest.
fn neighbours(witness: &Case) -> Vec<Case> {
    let edited = |text: &[u8]| {
        let is_like_the_last =
            |at: usize| at >= 8 && text[at - 8..at - 4] == text[at - 4..at] && text[at - 4] == text[at];
        let places = (0..text.len()).filter(|&at| !is_like_the_last(at)).take(MOST_PLACES);
        let edits = places.flat_map(|at| {
            ["", "a", "b", "1"].map(|with| [&text[..at], with.as_bytes(), &text[at + 1..]].concat())
        });
        edits.filter(|edited| edited != text).collect::<BTreeSet<_>>()
    };
    let inputs = edited(&witness.input).into_iter().map(|input| Case { input, ..witness.clone() });
    inputs.chain(edited(&witness.base).into_iter().map(|base| Case { base, ..witness.clone() })).collect()
}
