//! The option `--dict`.

use std::path::PathBuf;

use anyhow::Result;

use super::exit::bad_input;
use crate::operations::generator::dictionary;
use crate::search::words::Word;

#[derive(Clone, clap::Args)]
pub(super) struct DictionaryOption {
    /// Words to try in each component: one a line, or in libFuzzer's format
    #[arg(long, value_name = "FILE")]
    pub dict: Option<PathBuf>,
}

impl DictionaryOption {
    pub(super) fn words(&self) -> Result<Vec<Word>> {
        let words = self.dict.as_deref().map(dictionary::read).transpose().map_err(bad_input)?;
        Ok(words.into_iter().flatten().map(Word::Text).collect())
    }
}
