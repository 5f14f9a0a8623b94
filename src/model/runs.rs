//! A long text as pieces that repeat: `/aaa…a` is `/` once, and `a` 65,536 times.

const LONGEST_UNIT: usize = 8;
/// A shorter run is left as it is.
const SHORTEST_RUN: usize = 48;

/// Each piece with its count. Pieces of UTF-8 are UTF-8.
pub(crate) fn split(text: &str) -> Vec<(&str, usize)> {
    let (mut pieces, mut plain, mut at) = (Vec::new(), 0, 0);
    while at < text.len() {
        let run = |length: usize| {
            let unit = text.get(at..at + length)?;
            let count =
                text.as_bytes()[at..].chunks(length).take_while(|&chunk| chunk == unit.as_bytes()).count();
            (count * length >= SHORTEST_RUN).then_some((unit, count))
        };
        let Some((unit, count)) = (1..=LONGEST_UNIT).find_map(run) else {
            at += 1;
            continue;
        };
        pieces.extend([(&text[plain..at], 1), (unit, count)]);
        at += unit.len() * count;
        plain = at;
    }
    pieces.push((&text[plain..], 1));
    pieces.retain(|(piece, _)| !piece.is_empty());
    pieces
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::test_support::seeded(256))]

        #[test]
        fn the_pieces_make_the_text_again(parts in prop::collection::vec(("[aé/.]{1,4}", 1..200_usize), 0..4)) {
            let text: String = parts.iter().map(|(unit, count)| unit.repeat(*count)).collect();
            let pieces = super::split(&text);
            prop_assert_eq!(pieces.iter().map(|(unit, count)| unit.repeat(*count)).collect::<String>(), &text[..]);
            prop_assert!(pieces.iter().map(|(unit, _)| unit.len()).sum::<usize>() <= 64 * parts.len());
        }
    }
}
