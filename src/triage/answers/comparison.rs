//! Asks a parser its recorded inputs again, and groups the answers that have changed.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::answer::Answer;
use crate::model::json::json_line;
use crate::model::{Case, Component, Op, Outcome, Purpose, Reading, Request, Severity, safe_text};
use crate::oracle::{effect, mismatch};
use crate::parsers::{Parser, references};
use crate::triage::finding::{Effect, Finding, Side, Verdict, Witness};
use crate::triage::finding_id::file_safe;

const BATCH: usize = 512;

/// How today's answers of one parser stand to the recorded ones.
#[derive(Default)]
pub(crate) struct Comparison {
    pub same: usize,
    /// The parser no longer takes the input, or no longer has its operation.
    pub skipped: usize,
    /// It gave another answer once, and not again.
    pub unrepeated: usize,
    pub changed: Vec<Group>,
    /// Answers that are now the reference's.
    pub fixed: Vec<Group>,
}

/// The changes in one component, told by one of them.
pub(crate) struct Group {
    pub finding: Finding,
    /// Each recorded answer, and today's.
    pub members: Vec<[Answer; 2]>,
}

struct Change {
    case: Case,
    old: Reading,
    new: Reading,
    severity: Severity,
}

pub(crate) fn compare(parser: &dyn Parser, recorded: &[Answer]) -> Comparison {
    let mut comparison = Comparison::default();
    let mut groups: BTreeMap<_, Vec<Change>> = BTreeMap::new();
    for batch in recorded.chunk_by(|a, b| a.op == b.op).flat_map(|of_op| of_op.chunks(BATCH)) {
        if !parser.supports(batch[0].op) {
            comparison.skipped += batch.len();
            continue;
        }
        let mut others = ask(parser, batch.iter().map(|answer| (answer.case(), answer.reading())).collect());
        others.retain(|(_, old, new)| !old.is_same_answer(new));
        comparison.same += batch.len() - others.len();
        let again = ask(parser, others.iter().map(|(case, _, new)| (case.clone(), new.clone())).collect());
        for ((case, old, _), (_, once, new)) in others.into_iter().zip(again) {
            if !once.is_same_answer(&new) {
                comparison.unrepeated += 1;
            } else if new.outcome == Outcome::Skipped {
                comparison.skipped += 1;
            } else {
                let (severity, component) = worst_change(&old, &new);
                let key = (is_fix(parser, &case, &old, &new), component, new.is_accepted());
                groups.entry(key).or_default().push(Change { case, old, new, severity });
            }
        }
    }
    for ((is_fix, component, _), changes) in groups {
        let list = if is_fix { &mut comparison.fixed } else { &mut comparison.changed };
        list.push(group(parser.name(), component, &changes));
    }
    comparison
}

/// Each case with the reading that it came with, and the one that it gets now.
fn ask(parser: &dyn Parser, cases: Vec<(Case, Reading)>) -> Vec<(Case, Reading, Reading)> {
    let requests: Vec<Request<'_>> = cases.iter().map(|(case, _)| case.request(Purpose::Reread)).collect();
    let readings = parser.read_all(&requests);
    cases.into_iter().zip(readings).map(|((case, earlier), now)| (case, earlier, now)).collect()
}

/// The serialization counts only if no field has changed, as it would say the same again.
fn worst_change(old: &Reading, new: &Reading) -> (Severity, Component) {
    if new.crash.is_some() {
        return (Severity::High, Component::Crash);
    }
    if old.outcome != new.outcome {
        return (Severity::Low, Component::Acceptance);
    }
    let fields = old.present.or(new.present).iter().filter(|&field| old.value(field) != new.value(field));
    let rated = fields.map(|field| (effect::between(field, old, new), field));
    let worst = rated.min_by_key(|&(severity, field)| {
        (field == Component::Serialized, Reverse(severity), field != Component::Host)
    });
    worst.expect("the answers differ")
}

/// Whether the parser was wrong, and now reads what its reference does. On an invalid input, that is to reject it.
fn is_fix(parser: &dyn Parser, case: &Case, old: &Reading, new: &Reading) -> bool {
    let reference = references::of(parser.standard());
    if !reference.supports(case.op) {
        return false;
    }
    let right = reference.read(&case.request(Purpose::Reread));
    if right.outcome == Outcome::Skipped || !mismatch(&right, new).is_empty() {
        return false;
    }
    // The reference spells its output in one way of many, so the parser's is judged by what it means.
    if let Some(output) = new.value(Component::Serialized) {
        let written = reference.read(&Request::new(Op::Parse, output));
        if Component::OF_URL.iter().any(|&field| effect::between(field, &right, &written) > Severity::Info) {
            return false;
        }
    }
    if !new.is_accepted() || !old.is_accepted() {
        return !mismatch(&right, old).is_empty();
    }
    // A field that is no longer exposed is lost, and not mended. The output may have a spelling of its own.
    let changed = old.present.or(new.present).iter().filter(|&field| old.value(field) != new.value(field));
    match changed.collect::<Vec<_>>()[..] {
        [Component::Serialized] => right.value(Component::Serialized) == new.value(Component::Serialized),
        ref fields => {
            fields.iter().all(|&field| new.exposed.contains(field) && right.exposed.contains(field))
        }
    }
}

fn group(parser: &str, component: Component, changes: &[Change]) -> Group {
    let members: Vec<[Answer; 2]> =
        changes.iter().map(|it| [&it.old, &it.new].map(|reading| Answer::of(&it.case, reading))).collect();
    let is_web = |case: &Case| case.input.starts_with(b"http://") || case.input.starts_with(b"https://");
    let Change { case, old, new, severity } = changes
        .iter()
        .min_by_key(|it| {
            (Reverse(it.severity), it.case.op, it.case.len() > 60, !is_web(&it.case), it.case.len())
        })
        .expect("a group has a change");
    let mut text =
        format!("{parser} {}, and now {}", told(old, component, true), told(new, component, false));
    if changes.len() > 1 {
        text += &format!("; {} recorded answers have changed so", changes.len());
    }
    // An acceptance is of just these changes, so other changes in the same component get another id.
    let digest = sha1_smol::Sha1::from(json_line(&members)).digest().to_string();
    let finding = Finding {
        id: format!("{}.{component}.{}.changed-{}", case.op, file_safe(parser), &digest[..8]),
        op: case.op,
        component,
        verdict: Verdict::Changed,
        at_fault: Some(parser.to_owned()),
        cause: None,
        severity: *severity,
        witness: Witness::of(case),
        expected: Side::of(parser, old, component),
        actual: Side::of(parser, new, component),
        effect: Effect { witness: Witness::of(case), text },
        growth: None,
        variant_of: None,
        with_debug_assertions: None,
        audit: None,
    };
    Group { finding, members }
}

fn told(reading: &Reading, component: Component, is_past: bool) -> String {
    let [accept, reject, crash, read] = if is_past {
        ["accepted", "rejected", "crashed", "read"]
    } else {
        ["accepts", "rejects", "crashes", "reads"]
    };
    match (reading.outcome, reading.value(component)) {
        (Outcome::Rejected, _) => format!("{reject} it"),
        (Outcome::Hung, _) => "hangs".to_owned(),
        (Outcome::Accepted, Some(value)) => {
            format!("{read} the {component} {}", safe_text::clipped(value, 80))
        }
        (Outcome::Accepted, None) if Component::FIELDS.contains(&component) => {
            format!("{read} no {component}")
        }
        (Outcome::Accepted, None) => format!("{accept} it"),
        (Outcome::Crashed | Outcome::Skipped, _) => crash.to_owned(),
    }
}
