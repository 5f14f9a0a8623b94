//! The whole harness on `parse`. Once it is warm, it times a stretch of inputs, and writes them to the file `INPUTS`.
#![no_main]

mod stretch;

use std::sync::Mutex;

use urldiff::{__target, Op, parsers};

const WARM_UP: usize = 300_000;

static SEEN: Mutex<(usize, Vec<u8>)> = Mutex::new((0, Vec::new()));

libfuzzer_sys::fuzz_target!(init: __target::start(Op::Parse, parsers::linked(), None), |data: &[u8]| {
    __target::test(data);
    let (count, inputs) = &mut *SEEN.lock().unwrap();
    *count += 1;
    if *count > WARM_UP {
        inputs.extend((data.len() as u16).to_le_bytes().iter().chain(data));
        stretch::count(|| std::fs::write(stretch::file(), &inputs).unwrap());
    }
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    __target::mutate(data, size, max_size, seed, libfuzzer_sys::fuzzer_mutate)
});
