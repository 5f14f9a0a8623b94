//! Bytes in JSON: a string where they are UTF-8, else `{"hex": "ff00"}`.

use std::fmt::Write;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Bytes(pub Vec<u8>);

#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = r#"expected a string or {"hex": "..."}"#)]
enum Form {
    Text(String),
    Hex { hex: String },
}

impl From<&[u8]> for Bytes {
    fn from(bytes: &[u8]) -> Self {
        Self(bytes.to_vec())
    }
}

impl Serialize for Bytes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match std::str::from_utf8(&self.0) {
            Ok(text) => serializer.serialize_str(text),
            Err(_) => Form::Hex { hex: hex::encode(&self.0) }.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Form::deserialize(deserializer)? {
            Form::Text(text) => Ok(Self(text.into_bytes())),
            Form::Hex { hex } => {
                hex::decode(hex).map(Self).map_err(|error| D::Error::custom(format!("bad hex: {error}")))
            }
        }
    }
}

/// One line of JSON that is safe to print.
pub(crate) fn json_line(value: &impl Serialize) -> String {
    ascii_only(serde_json::to_string(value).expect("our values have string keys"))
}

/// Indented JSON that is safe to print, with a final newline.
pub(crate) fn json_document(value: &impl Serialize) -> String {
    ascii_only(serde_json::to_string_pretty(value).expect("our values have string keys")) + "\n"
}

/// serde_json leaves DEL, C1 controls and bidirectional marks raw, and a terminal obeys them.
fn ascii_only(json: String) -> String {
    if json.bytes().all(|byte| byte < 0x7F) {
        return json;
    }
    let mut escaped = String::with_capacity(json.len());
    for unit in json.encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte) if byte < 0x7F => escaped.push(byte.into()),
            _ => write!(escaped, "\\u{unit:04x}").expect("a String takes all writes"),
        }
    }
    escaped
}
