//! Judges a parser against itself: it must read its own output as it read the input.

use super::against_reference::{self, behind_acceptance};
use super::context::{Context, Readers};
use crate::model::{Component, Op, Outcome, Reading, Request, Severity, Standard};
use crate::oracle::causes::deviations::Mask;
use crate::oracle::causes::{self, Cause, Change, field_rewrites};
use crate::oracle::mismatch;
use crate::oracle::participant::Participant;
use crate::oracle::profile::{Profile, Remainder};
use crate::oracle::{Examination, Leg, Observation, ParserId, Relation, Why, effect};

/// The input with its examination, then the output with its own.
type Steps<'a> = [(&'a Request<'a>, &'a Examination); 2];

pub(in crate::oracle) fn judge(
    participants: &[Participant],
    writer: ParserId,
    steps @ [(_, first), (again, second)]: Steps<'_>,
    rereading: Option<usize>,
    observations: &mut Vec<Observation>,
) {
    let output = again.input;
    let (before, after) = (&first.readings[writer], &second.readings[writer]);
    let reference = writer.reference();
    if after.outcome == Outcome::Skipped {
        return;
    }
    for component in mismatch(before, after).iter() {
        // The reference reads its own output alike, so if the output is true to the reading, only
        // the writer's known deviations can have made the two differ.
        let (meant, written) = (&first.readings[reference], &second.readings[reference]);
        let is_true = before.parts().recompose() == output
            || [before, meant].iter().any(|reading| says_the_same(component, written, reading));
        // Beside other parsers a cause can count in more components, and an id must not depend on them.
        let is_misread = says_the_same(component, written, before);
        let deviation = |readers| deviation(participants, writer, component, steps, is_misread, readers);
        let mut cause = causes::serialization::cause_of_output(before, output);
        if cause.is_none() && writer.standard == Standard::Rfc3986 && again.op == Op::Parse {
            cause = in_round_trip(
                participants[writer.place()].profile(),
                component,
                before,
                again,
                second,
                writer,
            );
        } else if cause.is_none() && is_true {
            cause = deviation(Readers::Only(writer)).or_else(|| deviation(Readers::Assumed));
        }
        let why =
            cause.map_or_else(|| Why::Unexplained(Relation::between(component, before, after)), Why::Cause);
        let severity =
            Context::new(participants, &second.readings).severity(component, before, after, before);
        Observation { leg: Leg::Itself(writer), component, why, severity, rereading }.add_to(observations);
    }
}

/// Whether the reference finds in an output what a reading has. Two rejections have nothing in common but
/// their plain splits.
fn says_the_same(component: Component, written: &Reading, reading: &Reading) -> bool {
    let has_same_meaning = match Component::FIELDS.contains(&component) {
        true => {
            written.exposed.and(reading.exposed).contains(component)
                && effect::between(component, reading, written) == Severity::Info
        }
        false => written.is_accepted(),
    };
    has_same_meaning && !mismatch(written, reading).contains(component)
}

/// The writer's first deviation in this component, on the input or on its output, if all have a cause. If the output
/// `is_misread`, it holds what the writer had read, and how that came about is no reason.
fn deviation(
    participants: &[Participant],
    writer: ParserId,
    component: Component,
    mut steps: Steps<'_>,
    is_misread: bool,
    readers: Readers,
) -> Option<&'static Cause> {
    if is_misread {
        steps.reverse();
    }
    let own = || {
        steps.iter().flat_map(|(_, step)| &step.observations).filter(|seen| seen.leg == Leg::Subject(writer))
    };
    let unseen = |(request, step): &(&Request<'_>, &Examination)| {
        let has_no_fields = step.readings[writer.reference()].exposed.is_empty();
        has_no_fields.then(|| {
            behind_acceptance(
                participants[writer.place()].profile(),
                request,
                &step.readings[writer],
                component,
            )
        })?
    };
    let seen = |(request, step): &(&Request<'_>, &Examination)| {
        let mut seen = Vec::new();
        against_reference::judge(
            writer,
            request,
            Context { participants, readings: &step.readings, readers },
            &mut seen,
        );
        let causes: Vec<_> =
            seen.iter().filter(|seen| seen.component == component).map(Observation::cause).collect();
        let unsettles = |cause: &&'static Cause| {
            causes.len() > 1
                && !is_misread
                && is_settled_without(cause, participants, writer, component, (request, step))
        };
        causes.iter().flatten().copied().find(unsettles).or(*causes.first()?)
    };
    if writer.is_reference() || own().any(|seen| seen.cause().is_none()) {
        return None;
    }
    steps.iter().find_map(seen).or_else(|| steps.iter().find_map(unseen))
}

/// Whether the writer, but for this deviation, would have read a value that the reference reads alike in its output.
fn is_settled_without(
    cause: &Cause,
    participants: &[Participant],
    writer: ParserId,
    component: Component,
    (request, step): (&Request<'_>, &Examination),
) -> bool {
    let profile = participants[writer.place()].profile();
    let (_, fit) = profile.closest(request, &step.readings[writer]);
    let Some((bit, _)) = profile.members(fit.fired).find(|&(_, fired)| fired == cause) else { return false };
    let without = profile.without(request, fit, bit);
    let again =
        participants[writer.reference().place()].read(&Request::new(Op::Parse, &without.parts().recompose()));
    without.is_accepted() && again.value(component) == without.value(component)
}

/// Why an RFC 3986 parser reads its output otherwise than its input. Either it wrote the component wrongly, or it
/// misreads what it wrote. Whatever else it did to the input or the output is a bystander.
///
/// Ruby reads the query of `http://a@?'` as `%27`, writes `http:a@?%27`, and there finds no query. It escaped the
/// quote, but that is not why: the output still has the query, and Ruby takes it for part of an opaque path.
fn in_round_trip(
    profile: &Profile,
    component: Component,
    before: &Reading,
    output: &Request<'_>,
    second: &Examination,
    writer: ParserId,
) -> Option<&'static Cause> {
    if second.observations.iter().any(|seen| seen.leg == Leg::Subject(writer) && seen.cause().is_none()) {
        return None;
    }
    let (written, after) = (&second.readings[ParserId::STRICT], &second.readings[writer]);
    let respelled = |component| field_rewrites::explain(component, before, written, &[]);
    let is_implied = |component| {
        component == Component::Path && (before.parts().path, written.parts().path) == (b"/", b"")
    };
    let has_moved =
        before.differences(written).iter().any(|other| !is_implied(other) && respelled(other).is_none());
    let joining = || causes::serialization::cause_of_joining(before, output.input, component);
    if !Component::OF_URL.contains(&component) {
        return match (written.is_accepted(), has_moved) {
            (true, _) => misreading(profile, component, before, output, after),
            (false, true) => joining(),
            (false, false) => misreading(profile, component, before, output, after)
                .or(Some(&causes::serialization::OWN_OUTPUT_INVALID)),
        };
    }
    let is_kept = effect::between(component, before, written) == Severity::Info;
    let is_misread = after.value(component) != written.value(component);
    if before.value(component) == written.value(component) || is_kept && is_misread {
        misreading(profile, component, before, output, after)
    } else if has_moved && (!is_kept || respelled(component).is_none()) {
        joining()
    } else {
        // A field that went with the whole authority was not dropped for being empty.
        let is_lost = (has_moved || before.value(Component::Host).is_some_and(|host| !host.is_empty()))
            && written.value(Component::Host).is_none()
            && written.value(component).is_none();
        // Nor was a port filled in that has come from another field.
        let is_gained = has_moved && before.value(component).is_none();
        (is_lost || is_gained).then(joining).flatten().or_else(|| worst(respelled(component)?))
    }
}

/// The deviation without which the parser would have read this component of its output as it read the input.
fn misreading(
    profile: &Profile,
    component: Component,
    before: &Reading,
    output: &Request<'_>,
    after: &Reading,
) -> Option<&'static Cause> {
    let (model, fit) = profile.closest(output, after);
    let without = |bit: Mask| profile.without(output, fit, bit);
    if !Component::OF_URL.contains(&component) {
        // An output may be invalid in a way that the parser lets pass, and be refused for something else.
        let decides = |&(bit, _): &(Mask, _)| without(bit).outcome != model.outcome;
        let makes_invalid = |&(bit, _): &(Mask, _)| !model.invalid.without(without(bit).invalid).is_empty();
        let fired = || profile.members(fit.fired);
        return fired().find(decides).or_else(|| fired().find(makes_invalid)).map(|(_, cause)| cause);
    }
    let harm = |reading: &Reading| {
        (effect::between(component, before, reading), before.value(component) != reading.value(component))
    };
    if harm(&model) < harm(after)
        && let Remainder::Respelled(changes) = profile.remainder(Op::Parse, component, &model, after)
    {
        return worst(changes);
    }
    let shaping = profile.members(fit.fired).map(|(bit, cause)| (cause, without(bit)));
    let shaping = shaping.filter(|(_, without)| without.value(component) != model.value(component));
    shaping.min_by_key(|(_, without)| harm(without)).map(|(cause, _)| cause)
}

fn worst(changes: Vec<Change>) -> Option<&'static Cause> {
    changes.into_iter().max_by_key(|change| change.severity).map(|change| change.cause)
}
