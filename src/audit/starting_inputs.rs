//! Where an audit's search starts: inputs that have both what the check wants to see and what the policy forbids.

use fastrand::Rng;
use rustc_hash::FxHashSet;

use super::goal::Goal;
use super::policies::Input;
use super::techniques;
use crate::model::{Case, Op};
use crate::search::repeats::Repeats;
use crate::search::source::Source;
use crate::search::sweep::{Share, Sweep};
use crate::strict::split;

pub(crate) const LONGEST: usize = 1024;
/// So often each technique, and each pair of them, is applied to a template.
pub(super) const ROUNDS: usize = 64;

/// `examples` are inputs that the check is known to allow.
pub(super) fn source(goal: &Goal, examples: &[Vec<u8>], seed: u64) -> Source {
    let forbidden = goal.forbidden();
    let mut templates = templates(goal);
    for example in examples {
        let example = String::from_utf8_lossy(example);
        templates.extend(forbidden.iter().flat_map(|place| like_example(goal, &example, place)));
    }
    templates.dedup();
    let is_swept = |text: &&String| {
        let is_plain = !text.contains(|c: char| c <= ' ' || "%\\".contains(c));
        is_plain && !text.starts_with("http://") && (text.contains(forbidden[0]) || text.contains("/.."))
    };
    let ordinary = goal.ordinary();
    let swept: Vec<&String> = templates.iter().filter(is_swept).chain([&ordinary]).collect();
    // The last is tried first: each pair once, and then each replacement in each place, which leaves none to luck.
    let mut spelled = spelled(goal, &templates, seed);
    let first_round = spelled.split_off(spelled.len() - spelled.len() / ROUNDS);
    for technique in techniques::of(goal) {
        spelled.extend(swept.iter().flat_map(|text| technique.spelling.replacements(goal, text)));
    }
    spelled.extend(first_round);
    let swept = swept.iter().map(|text| (Vec::new(), text.as_bytes().into())).collect();
    // The base of a redirect is a setting, so only the reference is searched.
    let op = if goal.input() == Input::Redirect { Op::Parse } else { goal.input().filed_under().0 };
    let templates: Vec<Case> = templates.into_iter().map(|text| Case::new(op, text)).collect();
    let harmless = examples.iter().cloned().chain([goal.ordinary().into()]).map(|input| Case::new(op, input));
    let own = [goal.allowed_host(), goal.settings.parameter.clone()];
    Source {
        first: templates.iter().cloned().chain(harmless).collect(),
        later: spelled.into_iter().map(|text| Case::new(op, text)).collect(),
        sweep: Sweep::over(op, swept),
        sweep_quarters: 1,
        templates,
        words: forbidden.into_iter().map(str::to_owned).chain(own).collect(),
        repeats: Repeats::exact(),
        max_length: LONGEST,
        ..Source::new(op, Share::WHOLE)
    }
}

/// The policy's templates, with each place that it forbids.
pub(super) fn templates(goal: &Goal) -> Vec<String> {
    let mut seen = FxHashSet::default();
    let all = goal.forbidden().into_iter().flat_map(|place| of_policy(goal, place));
    // In a regex, a dot that is not escaped matches a letter.
    let ordinary = goal.ordinary();
    let undotted =
        ordinary.match_indices('.').map(|(at, _)| [&ordinary[..at], "x", &ordinary[at + 1..]].concat());
    all.chain(undotted).filter(|template| seen.insert(template.clone())).collect()
}

/// In each round, every technique and every pair of them on some template. The first round is the last.
pub(super) fn spelled(goal: &Goal, templates: &[String], seed: u64) -> Vec<String> {
    let (all, rng) = (Vec::from_iter(techniques::of(goal)), &mut Rng::with_seed(seed));
    let mut texts = Vec::new();
    for _ in 0..ROUNDS {
        for (place, first) in all.iter().enumerate() {
            // A technique alone is the likeliest to get through, so it gets more tries.
            let others =
                all[..place].iter().filter(|other| other.goes_with(first)).map(Some).chain([None; 8]);
            for second in others {
                let has_both = |text: &String| {
                    [Some(first), second].into_iter().flatten().all(|it| it.is_in(goal, text.as_bytes()))
                };
                let mut tries = (0..200).map(|_| {
                    let mut both: Vec<_> = [Some(first), second].into_iter().flatten().collect();
                    rng.shuffle(&mut both);
                    let template = templates[rng.usize(..templates.len())].clone();
                    both.iter().fold(template, |text, technique| technique.spelling.apply(goal, &text, rng))
                });
                texts.extend(tries.find(has_both));
            }
        }
    }
    texts.reverse();
    texts
}

/// The policy's templates, filled in.
fn of_policy(goal: &Goal, forbidden: &str) -> Vec<String> {
    let ordinary = goal.ordinary();
    let value = ordinary.split_once('=').filter(|_| goal.input() == Input::Query);
    let allowed = value.map_or(&goal.settings.allow[0][..], |(_, value)| value);
    let fill = |c: char| match c {
        'A' => allowed.to_owned(),
        'B' => forbidden.to_owned(),
        'K' => goal.settings.parameter.clone(),
        'H' => goal.allowed_host(),
        'P' => String::from_utf8_lossy(split::reference(allowed.as_bytes()).path).into_owned(),
        c => c.into(),
    };
    let templates = goal.policy.rules().templates.concat();
    let mut filled: Vec<String> =
        templates.iter().map(|template| template.chars().map(fill).collect()).collect();
    filled.extend(goal.has_absolute_targets.then(|| format!("http://{}{forbidden}", goal.settings.site())));
    // A check may want https, and then the plain http of a template would be all that it sees.
    filled.into_iter().flat_map(|text| [text.replacen("http:", "https:", 1), text]).collect()
}

/// A check may want more than the policy does, and an example shows what: a path, a port, a suffix.
fn like_example(goal: &Goal, example: &str, forbidden: &str) -> Vec<String> {
    match goal.input() {
        Input::RequestTarget => {
            let ends = example.match_indices('/').map(|(at, _)| at).skip(1).take(4).chain([example.len()]);
            ends.flat_map(|end| paths_around(&example[..end], forbidden)).collect()
        }
        _ => {
            let Some(host) = split::reference(example.as_bytes()).host else { return Vec::new() };
            let host = &*String::from_utf8_lossy(host);
            let others = [format!("{forbidden}@{host}"), format!("{host}@{forbidden}"), forbidden.to_owned()];
            let after_scheme = example.split_once(':').map_or(example, |(_, rest)| rest);
            let schemes =
                ["javascript", "file", "gopher", "http"].map(|scheme| format!("{scheme}:{after_scheme}"));
            others.map(|other| example.replacen(host, &other, 1)).into_iter().chain(schemes).collect()
        }
    }
}

fn paths_around(start: &str, forbidden: &str) -> [String; 5] {
    let climb = "/..".repeat(start.matches('/').count().min(8));
    [
        format!("{start}{}", &forbidden[1..]),
        format!("{start}{forbidden}"),
        format!("{start}{climb}{forbidden}"),
        format!("{start}..{forbidden}"),
        format!("{forbidden}/..{start}"),
    ]
}
