//! The changes between two parsers, regressions first.

use super::list;
use super::terminal::{self, BOLD, Cell, DIM};
use crate::model::{Component, safe_text};
use crate::triage::changes::{Change, Direction};
use crate::triage::{Side, slow};

const WIDTH: usize = 60;

pub(crate) fn render(changes: &[Change]) -> String {
    let mut rows = Vec::new();
    let mut counts = Vec::new();
    let is_of_validators =
        changes.iter().any(|it| matches!(it.change, Direction::NewlyAllowed | Direction::NewlyDenied));
    for &direction in Direction::ALL {
        let group: Vec<&Change> = changes.iter().filter(|change| change.change == direction).collect();
        if !group.is_empty() || direction.name().starts_with("newly") == is_of_validators {
            counts.push(format!("{} {}", group.len(), direction.name().replace('-', " ")));
        }
        if !group.is_empty() {
            rows.push(vec![Cell::overflowing(title(direction), BOLD)]);
            rows.extend(group.into_iter().map(row));
            rows.push(Vec::new());
        }
    }
    if changes.is_empty() {
        "No change.\n".to_owned()
    } else {
        format!("{}{}.\n", terminal::table(&rows), counts.join(", "))
    }
}

fn title(direction: Direction) -> &'static str {
    match direction {
        Direction::Regressed => "Regressed: only the new one leaves its standard, or is slow",
        Direction::NewlyAllowed => "Newly allowed: only the new one lets it through",
        Direction::NewlyDenied => "Newly denied: only the old one let it through",
        Direction::Neither => "Neither: both are right, or both are wrong",
        Direction::Fixed => "Fixed: only the old one left its standard, or was slow",
    }
}

fn row(change: &Change) -> Vec<Cell> {
    let shown = |side: &Side| match &side.value {
        _ if matches!(change.component, Component::Acceptance | Component::Crash) => side.outcome.to_string(),
        Some(value) => safe_text::clipped(&value.0, WIDTH),
        None => "absent".to_owned(),
    };
    vec![
        Cell::styled(safe_text::prose(change.source.as_deref().unwrap_or_default()), DIM),
        Cell::plain(format!("{}.{}", change.op, change.component)),
        Cell::plain(list::witness(&change.witness, WIDTH)),
        Cell::plain(match (&change.growth, change.change) {
            (Some(growth), Direction::Fixed) => format!("faster: it took {}", slow::summary(growth)),
            (Some(growth), _) => format!("slower: it takes {}", slow::summary(growth)),
            (None, _) => format!("{} → {}", shown(&change.old), shown(&change.new)),
        }),
        Cell::styled(change.cause.unwrap_or_default(), DIM),
    ]
}
