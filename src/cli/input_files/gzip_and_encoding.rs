//! From a file's bytes to its text: gzip, then the encoding that a byte order mark or the user names.

use std::io::{self, Cursor, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

/// How much of a file its format is told from.
pub(super) const START: usize = 1 << 16;

pub(super) const NOT_UTF8: &str = "it is not UTF-8; name its encoding, as in --encoding windows-1252";

pub(super) type Text = Box<dyn Read>;

/// The start of the text, and all of it. Without an encoding, the bytes pass as they are.
pub(super) fn decode(
    bytes: Box<dyn Read>,
    encoding: Option<&'static encoding_rs::Encoding>,
) -> (Vec<u8>, Text) {
    let (magic, mut bytes) = peek(bytes, 2);
    if magic == [0x1F, 0x8B] {
        bytes = Box::new(MultiGzDecoder::new(bytes));
    }
    peek(
        Box::new(
            DecodeReaderBytesBuilder::new()
                .encoding(encoding)
                .bom_override(true)
                .utf8_passthru(true)
                .strip_bom(true)
                .build(bytes),
        ),
        START,
    )
}

/// An error waits for its turn, so that all before it is still read.
pub(super) fn peek(mut source: Text, length: usize) -> (Vec<u8>, Text) {
    let mut start = Vec::new();
    if let Err(error) = source.by_ref().take(length as u64).read_to_end(&mut start) {
        source = Box::new(Failing(error));
    }
    (start.clone(), Box::new(Cursor::new(start).chain(source)))
}

struct Failing(io::Error);

impl Read for Failing {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(io::Error::new(self.0.kind(), self.0.to_string()))
    }
}
