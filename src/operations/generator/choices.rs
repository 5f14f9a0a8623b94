//! Turns random bytes into the choices of a grammar, and collects the text that it writes.

use arbitrary::{Result, Unstructured};

/// Writes one piece of a URL. It fails when the entropy runs out, which only cuts the text short.
pub(crate) type Production = fn(&mut Generator<'_>) -> Result<()>;

pub(crate) struct Generator<'a> {
    pub entropy: Unstructured<'a>,
    pub text: Vec<u8>,
}

impl<'a> Generator<'a> {
    pub(crate) fn new(entropy: &'a [u8]) -> Self {
        Self { entropy: Unstructured::new(entropy), text: Vec::new() }
    }

    /// The text of one production.
    pub(crate) fn generate(&mut self, production: impl FnOnce(&mut Self) -> Result<()>) -> Vec<u8> {
        let _ = production(self);
        std::mem::take(&mut self.text)
    }

    pub(crate) fn joined(
        &mut self,
        separator: &str,
        most: usize,
        mut piece: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        piece(self)?;
        (0..self.below(most)?).try_for_each(|_| {
            self.put(separator);
            piece(self)
        })
    }

    pub(crate) fn run_of(&mut self, alphabet: &[u8], length: usize) -> Result<()> {
        for _ in 0..length {
            self.text.push(*self.entropy.choose(alphabet)?);
        }
        Ok(())
    }

    pub(crate) fn choose(&mut self, choices: &[&str]) -> Result<()> {
        let choice = self.entropy.choose(choices)?;
        self.put(choice);
        Ok(())
    }

    pub(crate) fn put(&mut self, text: &str) {
        self.text.extend_from_slice(text.as_bytes());
    }

    pub(crate) fn below(&mut self, limit: usize) -> Result<usize> {
        self.entropy.choose_index(limit)
    }

    pub(crate) fn one_in(&mut self, count: usize) -> Result<bool> {
        Ok(self.below(count)? == count - 1)
    }
}
