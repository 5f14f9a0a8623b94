//! Segments and pairs as one field. They are kept as JSON would write them, but with raw bytes, so
//! that the same text serves to compare and to show.

pub(crate) fn of_items<T: AsRef<[u8]>>(items: impl IntoIterator<Item = T>) -> Vec<u8> {
    bracketed(items, |text, item| quote(text, item.as_ref()))
}

pub(crate) fn of_pairs<K: AsRef<[u8]>, V: AsRef<[u8]>>(pairs: impl IntoIterator<Item = (K, V)>) -> Vec<u8> {
    bracketed(pairs, |text, (key, value)| text.extend(of_items([key.as_ref(), value.as_ref()])))
}

/// Compact JSON with sorted keys.
pub(crate) fn of_tree(mut tree: serde_json::Value) -> Vec<u8> {
    tree.sort_all_objects();
    tree.to_string().into_bytes()
}

fn bracketed<T>(items: impl IntoIterator<Item = T>, write: impl Fn(&mut Vec<u8>, T)) -> Vec<u8> {
    let mut text = Vec::with_capacity(64);
    text.push(b'[');
    for (index, item) in items.into_iter().enumerate() {
        text.extend((index > 0).then_some(b','));
        write(&mut text, item);
    }
    text.push(b']');
    text
}

fn quote(text: &mut Vec<u8>, item: &[u8]) {
    text.push(b'"');
    for &byte in item {
        text.extend(matches!(byte, b'"' | b'\\').then_some(b'\\'));
        text.push(byte);
    }
    text.push(b'"');
}

/// Every string in the text. For pairs, keys and values alternate.
pub(crate) fn strings(text: &[u8]) -> Vec<Vec<u8>> {
    let mut bytes = text.iter().copied();
    let mut strings = Vec::new();
    while bytes.any(|byte| byte == b'"') {
        let mut next = || {
            bytes
                .next()
                .filter(|&byte| byte != b'"')
                .and_then(|byte| if byte == b'\\' { bytes.next() } else { Some(byte) })
        };
        strings.push(std::iter::from_fn(&mut next).collect());
    }
    strings
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::test_support::seeded(256))]

        #[test]
        fn any_items_come_back(items in prop::collection::vec(r#"[a"\\,\]\x00]{0,4}"#, 0..4)) {
            prop_assert_eq!(super::strings(&super::of_items(&items)), items.into_iter().map(String::into_bytes).collect::<Vec<_>>());
        }
    }
}
