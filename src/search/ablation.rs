//! The parts of the search that can be switched off, to measure what each is worth.

use crate::model::named_enum;

named_enum! {
    /// One of them.
    pub(crate) enum Part("part") {
        /// Without it, only bytes are mutated.
        Mutator = "mutator",
        /// The systematic inputs.
        Sweep = "sweep",
        /// Without it, no behaviour gets an input into the corpus.
        Feedback = "feedback",
        /// The schemes, names and escapes that every search tries.
        TradeWords = "trade-words",
    }
}
