//! A word, and those that every search has.

use regex_syntax::hir::Hir;

use crate::operations::generator::dictionary;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Word {
    /// `.internal`
    Text(Vec<u8>),
    /// It may be a port, a length or a count.
    Number(usize),
    /// `^10\.\d+`
    Regex(Hir),
}

/// The schemes, names and escapes that every search tries.
pub(crate) fn of_the_trade() -> impl Iterator<Item = Word> {
    dictionary::parse(include_str!("trade.dict")).expect("it is well formed").into_iter().map(Word::Text)
}
