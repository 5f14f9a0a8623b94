//! libFuzzer on the inputs that `whole` wrote, calling the six crates that have `parse` and nothing else.
#![no_main]

mod stretch;

use std::hint::black_box;
use std::sync::{LazyLock, Mutex};

static WAITING: LazyLock<Mutex<&[u8]>> =
    LazyLock::new(|| Mutex::new(std::fs::read(stretch::file()).unwrap().leak()));

libfuzzer_sys::fuzz_target!(init: LazyLock::force(&WAITING), |data: &[u8]| {
    drop(black_box((http::Uri::try_from(data), uriparse::URIReference::try_from(data))));
    if let Ok(text) = std::str::from_utf8(data) {
        drop(black_box((url::Url::parse(text), ada_url::Url::parse(text, None))));
        let _ = black_box((fluent_uri::UriRef::parse(text), iri_string::types::UriReferenceStr::new(text)));
    }
    stretch::count(|| ());
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], _size: usize, _max_size: usize, _seed: u32| {
    let mut waiting = WAITING.lock().unwrap();
    let (length, rest) = waiting.split_first_chunk().expect("there is an input for each run");
    let input;
    (input, *waiting) = rest.split_at(u16::from_le_bytes(*length).into());
    data[..input.len()].copy_from_slice(input);
    input.len()
});
