//! Untrusted bytes as text that a terminal cannot obey.

/// An input or a field, with all but visible ASCII written between `‹` and `›`.
///
/// Backslashes matter in URLs, so they stand for themselves. The markers are not ASCII, so an
/// input cannot imitate them.
pub(crate) fn visible(bytes: &[u8]) -> String {
    if bytes.is_empty() {
        return "‹empty›".to_owned();
    }
    escape(bytes, |c| c.is_ascii_graphic())
}

/// [`visible`] in about `width` columns. If it would take more, a run is written as `‹a×300›`, and then the middle is left out.
pub(crate) fn clipped(bytes: &[u8], width: usize) -> String {
    let mut whole = visible(bytes);
    if let (true, Ok(text)) = (whole.chars().count() > width, std::str::from_utf8(bytes)) {
        let piece = |(unit, count): (&str, usize)| match visible(unit.as_bytes()) {
            unit if count == 1 => unit,
            unit => format!("‹{unit}×{count}›"),
        };
        whole = super::runs::split(text).into_iter().map(piece).collect();
    }
    if whole.chars().count() <= width {
        return whole;
    }
    // A character between markers is kept whole or not at all.
    let keep = width.saturating_sub(1) / 2;
    let head: String = whole.chars().take(keep).collect();
    let tail: String = whole.chars().skip(whole.chars().count() - keep).collect();
    let head = head.rfind('‹').filter(|&at| !head[at..].contains('›')).map_or(&head[..], |at| &head[..at]);
    let tail = tail
        .split_once('›')
        .filter(|(before, _)| !before.contains('‹'))
        .map_or(&tail[..], |(_, after)| after);
    format!("{head}…{tail}")
}

/// A sentence from outside, such as a reason or an error message. Letters of any script stay.
pub(crate) fn prose(text: &str) -> String {
    // `escape_debug` knows which characters print: controls and format characters do not.
    escape(text.as_bytes(), |c| {
        c == ' ' || c.is_ascii_graphic() || !c.is_ascii() && c.escape_debug().len() == 1
    })
}

fn escape(bytes: &[u8], stays: impl Fn(char) -> bool) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            match c {
                _ if stays(c) => text.push(c),
                ' ' => text.push_str("‹space›"),
                '\t' => text.push_str("‹tab›"),
                '\n' => text.push_str("‹lf›"),
                '\r' => text.push_str("‹cr›"),
                _ if c.is_ascii() => text.push_str(&format!("‹{:02X}›", u32::from(c))),
                _ => text.push_str(&format!("‹U+{:04X}›", u32::from(c))),
            }
        }
        text.extend(chunk.invalid().iter().map(|byte| format!("‹{byte:02X}›")));
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn controls_and_bidirectional_marks_are_spelled_out() {
        assert_eq!(visible("a\\\t\x1b[0m\u{202e}é ".as_bytes()), "a\\‹tab›‹1B›[0m‹U+202E›‹U+00E9›‹space›");
        assert_eq!(visible(b"\0\xff"), "‹00›‹FF›");
        assert_eq!(prose("déjà vu\u{202e}\u{9b}\n"), "déjà vu‹U+202E›‹U+009B›‹lf›");
    }

    #[test]
    fn a_long_value_keeps_both_ends() {
        assert_eq!(clipped(b"abcdefghijklmnop", 9), "abcd…mnop");
        assert_eq!(clipped(format!("x:{}?", "/a".repeat(900)).as_bytes(), 40), "x:‹/a×900›?");
        assert_eq!(clipped(b"abcdefghi", 9), "abcdefghi");
        assert_eq!(clipped("abéééé\tc".as_bytes(), 15), "ab…‹tab›c");
    }
}
