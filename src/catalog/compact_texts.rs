//! In a catalog's file, a long text is written as its runs: `{"runs": [["http://a/", 1], ["a", 65536]]}`.

use serde_json::{Value, json};

use crate::model::{Case, runs};

/// Shorter texts stay as they are, so that older releases read the file.
const LONG: usize = 4096;

/// Says whether there was such a text.
pub(super) fn shorten(value: &mut Value) -> bool {
    let children: Vec<&mut Value> = match value {
        Value::String(text) if text.len() > LONG => {
            let pieces = runs::split(text);
            let pays = pieces.iter().map(|(piece, _)| piece.len() + 32).sum::<usize>() < text.len() / 2;
            if pays {
                *value = json!({ "runs": pieces });
            }
            return pays;
        }
        Value::Array(items) => items.iter_mut().collect(),
        Value::Object(members) => members.values_mut().collect(),
        _ => Vec::new(),
    };
    children.into_iter().fold(false, |any, child| shorten(child) | any)
}

/// `room` is the number of bytes that all texts together may grow to.
pub(super) fn expand(value: &mut Value, room: &mut usize) -> Result<(), String> {
    if let Some(pieces) = value.get("runs") {
        let pieces: Vec<(String, usize)> =
            serde_json::from_value(pieces.clone()).map_err(|error| format!("runs: {error}"))?;
        for (piece, count) in &pieces {
            *room = room
                .checked_sub(piece.len().saturating_mul(*count))
                .ok_or("its runs make texts that are too long")?;
        }
        *value = pieces.iter().map(|(piece, count)| piece.repeat(*count)).collect::<String>().into();
    }
    match value {
        Value::Array(items) => items.iter_mut().try_for_each(|item| expand(item, room)),
        Value::Object(members) => members.values_mut().try_for_each(|member| expand(member, room)),
        _ => Ok(()),
    }
}

/// For every text of a finding at the greatest length.
pub(super) const ROOM: usize = 32 * Case::MAX_LENGTH;
