//! What a text is parsed as. Some parsers refuse `/p` on its own, say, and accept it as a reference.

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Input,
    Base,
    Reference,
    /// The result of resolution, where an API gives it as text.
    Target,
}
