//! Each fast path of the decoder against a plain one that takes a byte at a time.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use urldiff::strict::percent::{self, BadEscape, EncodeSet};
use urldiff::strict::{self, ErrorKind};

/// Runs of each kind, long and short, so that each meets every place in a word.
const TEXT: &str = "([a-z0-9]{0,20}|(%[0-9a-fA-F]{2}){1,7}|(%[2-7][0-9a-f]){1,7}|[ -~]|%[a-h]?|é|\\+){0,12}";

/// The error is the offset of a bad escape.
fn plain_decode(text: &str, plus: u8, for_bad: Option<&str>) -> Result<Vec<u8>, usize> {
    let (mut decoded, mut at) = (Vec::new(), 0);
    while let Some(&byte) = text.as_bytes().get(at) {
        let digits =
            text.get(at + 1..at + 3).filter(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()));
        match (byte, digits) {
            (b'%', Some(digits)) => {
                decoded.push(u8::from_str_radix(digits, 16).unwrap());
                at += 2;
            }
            (b'%', None) => decoded.extend(for_bad.ok_or(at)?.bytes()),
            _ => decoded.push(if byte == b'+' { plus } else { byte }),
        }
        at += 1;
    }
    Ok(decoded)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 4096, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn decoding(text in TEXT) {
        let bytes = percent::decode_bytes(&text).map(Vec::from).map_err(|error| error.offset());
        prop_assert_eq!(bytes, plain_decode(&text, b'+', None));
        let form = plain_decode(&text, b' ', None).ok().and_then(|bytes| String::from_utf8(bytes).ok());
        prop_assert_eq!(percent::decode_form(&text).ok().map(String::from), form);
        let replaced = plain_decode(&text, b'+', Some("\u{FFFD}")).unwrap();
        prop_assert_eq!(percent::decode_with(&text, BadEscape::Replace).unwrap(), String::from_utf8_lossy(&replaced));
    }

    #[test]
    fn checking_text(before in "[a-z가-힣é😀]{0,60}", odd in "(%[89A-F][0-9A-F]){0,3}", after in "[a-z가-힣]{0,30}") {
        let [before, after] = [before, after].map(|text| percent::encode(&text, EncodeSet::Component).into_owned());
        let text = format!("{before}{odd}{after}");
        let plain = String::from_utf8(plain_decode(&text, b'+', None).unwrap()).map_err(|error| {
            let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            (ErrorKind::InvalidUtf8, percent::encode(valid, EncodeSet::Component).len())
        });
        prop_assert_eq!(percent::decode(&text).map(String::from).map_err(|error| (error.kind(), error.offset())), plain);
    }

    /// The room and the padding end at multiples of 64 bytes.
    #[test]
    fn checking_the_end(length in 0..270_usize, end in "(%C3|%E0%A4|%F0%9F%98|%C3%A9|%00|\\+)") {
        let text = "a".repeat(length) + &end;
        let plain = String::from_utf8(plain_decode(&text, b' ', None).unwrap()).map_err(|_| length);
        prop_assert_eq!(percent::decode_form(&text).map(String::from).map_err(|error| error.offset()), plain);
    }

    #[test]
    fn encoding(text in TEXT) {
        for (set, marks) in [(EncodeSet::Component, "-._~"), (EncodeSet::Form, "*-._"), (EncodeSet::Path, "-._~!$&'()*+,;=:@/")] {
            let plain = text.bytes().map(|byte| match char::from(byte) {
                c if c.is_ascii_alphanumeric() || marks.contains(c) => c.to_string(),
                ' ' if set == EncodeSet::Form => "+".to_owned(),
                _ => format!("%{byte:02X}"),
            });
            prop_assert_eq!(percent::encode(&text, set), plain.collect::<String>());
        }
    }

    #[test]
    fn scanning(before in "[a-z/]{0,40}", stray in "[ \"<>^`é]", after in "[a-z ]{0,20}") {
        let valid = format!("x:/p{before}");
        prop_assert_eq!(strict::parse(&valid).unwrap().path(), &valid[2..]);
        let error = strict::parse(&format!("{valid}{stray}{after}")).unwrap_err();
        prop_assert_eq!((error.kind(), error.offset()), (ErrorKind::InvalidByte, valid.len()));
    }
}
