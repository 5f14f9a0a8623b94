//! Hosts: names, numbers, IP literals, and labels that make work for IDNA.

use arbitrary::Result;

use super::{Generator, NAMES};
use crate::search::characters::{COMPOSED, COMPOSED_BY_SCRIPT, JOINERS, KINDS, MARKS, halves};

impl Generator<'_> {
    pub(super) fn host(&mut self) -> Result<()> {
        match self.below(13)? {
            0 => self.joined(".", 5, Self::number),
            1 => self.dotted_quad(),
            2 | 3 => self.ip_literal(),
            4 | 5 => self.joined(".", 3, Self::label),
            6 | 7 => self.joined(".", 2, Self::international_label),
            _ => self.choose(NAMES),
        }
    }

    fn label(&mut self) -> Result<()> {
        match self.below(4)? {
            0 => self.number(),
            1 => {
                self.put("xn--");
                let length = self.below(10)?;
                self.run_of(b"abcdkz0159--", length)
            }
            2 if self.one_in(2)? => self.word_in_punycode(),
            _ => self.word(),
        }
    }

    /// An encoder takes any text, also one that needs no encoding.
    fn word_in_punycode(&mut self) -> Result<()> {
        let start = self.text.len();
        self.word()?;
        let word = String::from_utf8_lossy(&self.text.split_off(start)).into_owned();
        self.put(&format!("xn--{}", idna::punycode::encode_str(&word).unwrap_or(word)));
        Ok(())
    }

    /// As it is, or in Punycode, which now and then has one character too many.
    fn international_label(&mut self) -> Result<()> {
        let prefix = if self.one_in(16)? { "xn--" } else { "" };
        let label = prefix.to_owned() + &if self.one_in(3)? { self.unnormalized()? } else { self.mixture()? };
        match self.one_in(3)?.then(|| idna::punycode::encode_str(&label)).flatten() {
            None => self.put(&label),
            Some(mut punycode) => {
                if self.one_in(6)? {
                    punycode.insert(self.below(punycode.len() + 1)?, *self.entropy.choose(&['-', 'a', '9'])?);
                }
                self.put(&format!("xn--{punycode}"));
                // The URL Standard decodes Punycode only in a domain that is not all ASCII.
                self.choose(&["", ".\u{E9}"])?;
            }
        }
        Ok(())
    }

    /// A few characters from a few kinds.
    fn mixture(&mut self) -> Result<String> {
        let kinds = [self.entropy.choose(&KINDS)?, self.entropy.choose(&KINDS)?];
        let character = |this: &mut Self| match this.below(8)? {
            0 => this.entropy.choose(&['a', 'a', '1', '-']).copied(),
            1 | 2 => this.entropy.choose(&JOINERS).copied(),
            choice => this.entropy.choose(kinds[choice % 2]).copied(),
        };
        (0..=self.below(4)?).map(|_| character(self)).collect()
    }

    /// Work for a normalizer: a character, whole or in halves, and marks in any order.
    fn unnormalized(&mut self) -> Result<String> {
        let composed = if self.one_in(2)? { &*COMPOSED } else { self.entropy.choose(&COMPOSED_BY_SCRIPT)? };
        let letter = *self.entropy.choose(composed)?;
        let mut text = match halves(letter) {
            Some((first, second)) if self.one_in(2)? => String::from_iter([first, second]),
            _ => letter.to_string(),
        };
        for _ in 0..self.below(3)? {
            text.push(*self.entropy.choose(&MARKS)?);
        }
        Ok(text)
    }

    fn dotted_quad(&mut self) -> Result<()> {
        let octets: [u8; 4] = self.entropy.arbitrary()?;
        self.put(&std::net::Ipv4Addr::from(octets).to_string());
        Ok(())
    }

    fn ip_literal(&mut self) -> Result<()> {
        let group = |this: &mut Self| this.choose(&["0", "0", "1", "00", "a", "F", "ffff", "0db8"]);
        self.put("[");
        match self.below(8)? {
            0 => {
                self.choose(&["v1.", "VA.", "v."])?;
                self.word()?;
            }
            1 => (0..8).try_for_each(|index| {
                self.put(if index == 0 { "" } else { ":" });
                group(self)
            })?,
            shape => {
                if shape % 2 == 0 {
                    self.joined(":", 4, group)?;
                }
                self.put("::");
                self.joined(":", 4, group)?;
                if shape < 4 {
                    self.put(":");
                    self.dotted_quad()?;
                }
            }
        }
        self.put("]");
        Ok(())
    }
}
