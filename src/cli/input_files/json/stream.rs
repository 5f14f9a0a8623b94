//! Hands over the elements of one array in a JSON document, one at a time.

use std::cell::Cell;
use std::fmt;
use std::io::{self, BufReader, Read};

use serde::de::{self, DeserializeOwned, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};

use crate::cli::input_files::Halt;
use crate::cli::input_files::gzip_and_encoding::{NOT_UTF8, Text};

type Take<'a, T> = &'a mut dyn FnMut(usize, T) -> Result<(), Halt>;

/// `keys` lead from the top to the array. `longest` bounds the bytes of one element.
pub(super) fn elements<T: DeserializeOwned>(
    text: Text,
    keys: &[&str],
    longest: usize,
    take: Take<'_, T>,
) -> Result<(), Halt> {
    let (spent, mut halt) = (Cell::new(0), None);
    let mut json =
        serde_json::Deserializer::from_reader(BufReader::new(Metered { text, spent: &spent, longest }));
    let mut take_element = |number, element| {
        spent.set(0);
        take(number, element).map_err(|reason| halt = Some(reason)).is_ok()
    };
    let result = Descent { keys, take: &mut take_element }.deserialize(&mut json).and_then(|()| json.end());
    result.map_err(|error| {
        halt.unwrap_or_else(|| match error.classify() {
            // serde's message would quote the value.
            serde_json::error::Category::Data => Halt::Problem(format!(
                "expected {} at line {} column {}",
                if keys.is_empty() {
                    "an array".to_owned()
                } else {
                    format!("objects in an array {}", keys.join("."))
                },
                error.line(),
                error.column()
            )),
            serde_json::error::Category::Io => io::Error::from(error).into(),
            _ if error.to_string().starts_with("invalid unicode code point") => {
                Halt::Problem(format!("line {}: {NOT_UTF8}", error.line()))
            }
            _ => Halt::Problem(format!("it is not JSON, so the rest is unread: {error}")),
        })
    })
}

struct Metered<'a> {
    text: Text,
    spent: &'a Cell<usize>,
    longest: usize,
}

impl Read for Metered<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.spent.get() > self.longest {
            return Err(io::Error::other(format!("an entry may have at most {} bytes", self.longest)));
        }
        self.text.read(buffer).inspect(|length| self.spent.set(self.spent.get() + length))
    }
}

struct Descent<'a, T> {
    keys: &'a [&'a str],
    take: &'a mut dyn FnMut(usize, T) -> bool,
}

impl<'de, T: DeserializeOwned> DeserializeSeed<'de> for Descent<'_, T> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, json: D) -> Result<(), D::Error> {
        if self.keys.is_empty() { json.deserialize_seq(self) } else { json.deserialize_map(self) }
    }
}

impl<'de, T: DeserializeOwned> Visitor<'de> for Descent<'_, T> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an array")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut array: A) -> Result<(), A::Error> {
        let mut number = 0;
        while let Some(element) = array.next_element()? {
            number += 1;
            if !(self.take)(number, element) {
                return Err(de::Error::custom("stopped"));
            }
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<(), A::Error> {
        let mut is_found = false;
        while let Some(key) = object.next_key::<String>()? {
            if key == self.keys[0] {
                is_found = true;
                object.next_value_seed(Descent { keys: &self.keys[1..], take: self.take })?;
            } else {
                object.next_value::<IgnoredAny>()?;
            }
        }
        if is_found { Ok(()) } else { Err(de::Error::custom("no such key")) }
    }
}
