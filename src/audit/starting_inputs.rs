//! Where an audit's search starts: inputs that have both what the check wants to see and what the policy forbids.

use super::goal::Goal;
use super::policies::Input;
use crate::model::{Case, Op};
use crate::search::source::Source;
use crate::search::sweep::{Share, Sweep};
use crate::strict::split;

const LONGEST: usize = 1024;

/// `examples` are inputs that the check is known to allow.
pub(super) fn source(goal: &Goal, examples: &[Vec<u8>]) -> Source {
    let forbidden = goal.forbidden();
    let mut templates: Vec<String> = forbidden.iter().flat_map(|place| of_policy(goal, place)).collect();
    for example in examples {
        templates.extend(like_example(goal, &String::from_utf8_lossy(example), forbidden[0]));
    }
    templates.dedup();
    let swept = templates.iter().filter(|text| !text.starts_with("http://") && text.contains(forbidden[0]));
    let swept = swept.map(|text| (Vec::new(), text.as_bytes().into())).collect();
    // The base of a redirect is a setting, so only the reference is searched.
    let op = if goal.input() == Input::Redirect { Op::Parse } else { goal.input().filed_under().0 };
    let templates: Vec<Case> = templates.into_iter().map(|text| Case::new(op, text)).collect();
    let harmless = examples.iter().cloned().chain([goal.ordinary().into()]).map(|input| Case::new(op, input));
    let own = [&goal.settings.allow[0], &goal.settings.parameter].map(String::as_str);
    Source {
        first: templates.iter().cloned().chain(harmless).collect(),
        sweep: Sweep::over(op, swept),
        sweep_quarters: 2,
        templates,
        words: forbidden.into_iter().chain(own).map(str::to_owned).collect(),
        max_length: LONGEST,
        ..Source::new(op, Share::WHOLE)
    }
}

/// The policy's templates, filled in.
fn of_policy(goal: &Goal, forbidden: &str) -> Vec<String> {
    let ordinary = goal.ordinary();
    let allowed = ordinary.split_once('=').map_or(&goal.settings.allow[0][..], |(_, value)| value);
    let fill = |c: char| match c {
        'A' => allowed.to_owned(),
        'B' => forbidden.to_owned(),
        'K' => goal.settings.parameter.clone(),
        c => c.into(),
    };
    let templates = goal.policy.rules().templates.concat();
    let filled = templates.iter().map(|template| template.chars().map(fill).collect::<String>());
    // A check may want https, and then the plain http of a template would be all that it sees.
    filled.flat_map(|text| [text.replacen("http:", "https:", 1), text]).collect()
}

/// A check may want more than the policy does, and an example shows what: a path, a port, a suffix.
fn like_example(goal: &Goal, example: &str, forbidden: &str) -> Vec<String> {
    match goal.input() {
        Input::RequestTarget => {
            let ends = example.match_indices('/').map(|(at, _)| at).skip(1).take(4).chain([example.len()]);
            ends.flat_map(|end| paths_around(&example[..end], forbidden)).collect()
        }
        Input::Url | Input::Redirect | Input::Query => {
            let Some(host) = split::reference(example.as_bytes()).host else { return Vec::new() };
            let host = &*String::from_utf8_lossy(host);
            let others = [format!("{forbidden}@{host}"), format!("{host}@{forbidden}"), forbidden.to_owned()];
            others.map(|other| example.replacen(host, &other, 1)).into()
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
