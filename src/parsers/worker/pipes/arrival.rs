//! What a read from a child gives.

pub(super) const CHUNK: usize = 1 << 16;

pub(in crate::parsers::worker) enum Arrival {
    Bytes,
    /// The wait may have been cut short.
    Nothing,
    End,
}
