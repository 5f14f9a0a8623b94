//! A line of the common or the combined log format, as Apache and nginx write it. Envoy's fits too.

use memchr::memmem;

use super::{Content, request_line};

pub(super) fn target(line: &[u8]) -> Content {
    let Some(request) = request(line) else {
        return Content::Bad(r#"expected a log line with [TIME] "REQUEST" STATUS"#.to_owned());
    };
    request_line::target(&request).map_or(Content::Nothing, request_line::input)
}

/// The request line, with the server's escapes undone.
pub(super) fn request(line: &[u8]) -> Option<Vec<u8>> {
    let time_end = memmem::find(line, b"] \"").filter(|&at| line[..at].contains(&b'['))?;
    let is_status = |after: &[u8]| matches!(after, [b' ', b'0'..=b'9' | b'-', ..]);
    Some(quoted(&line[time_end + 3..], is_status)?.0)
}

/// The text up to the first quote that `is_end` says so of, given what follows it; and what follows it.
pub(super) fn quoted(mut rest: &[u8], is_end: impl Fn(&[u8]) -> bool) -> Option<(Vec<u8>, &[u8])> {
    let mut request = Vec::new();
    loop {
        let plain = memchr::memchr2(b'"', b'\\', rest)?;
        request.extend_from_slice(&rest[..plain]);
        let (byte, length) = match rest[plain..] {
            [b'"', ..] if is_end(&rest[plain + 1..]) => return Some((request, &rest[plain + 1..])),
            [b'\\', b'x', high, low, ..] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => {
                (hex::decode([high, low]).ok()?[0], 4)
            }
            [b'\\', escaped, ..] => unescaped(escaped).map_or((b'\\', 1), |byte| (byte, 2)),
            _ => (rest[plain], 1),
        };
        request.push(byte);
        rest = &rest[plain + length..];
    }
}

fn unescaped(letter: u8) -> Option<u8> {
    let place = br#""\bfnrtv"#.iter().position(|&known| known == letter)?;
    Some(b"\"\\\x08\x0C\n\r\t\x0B"[place])
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::test_support::seeded(512))]

        #[test]
        fn the_escapes_of_both_servers_are_undone(request: Vec<u8>) {
            let nginx = |&byte: &u8| match byte {
                b'"' | b'\\' | ..0x20 | 0x7F.. => format!("\\x{byte:02X}"),
                _ => char::from(byte).to_string(),
            };
            let apache = |&byte: &u8| if byte == b'\'' { "'".to_owned() } else { byte.escape_ascii().to_string() };
            for escaped in [request.iter().map(nginx).collect::<String>(), request.iter().map(apache).collect()] {
                let line = format!("192.0.2.1 - - [01/Jan/2026:00:00:00 +0000] \"{escaped}\" 200 1 \"-\" \"a\"");
                prop_assert_eq!(super::request(line.as_bytes()), Some(request.clone()));
            }
        }
    }
}
