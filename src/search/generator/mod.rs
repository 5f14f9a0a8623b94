//! Builds URLs from a grammar. Most pieces are valid, so that parsers get far before the odd one.

mod host;

use arbitrary::{Result, Unstructured};

use super::characters::KINDS;
use super::dictionary::TOKENS;
use crate::model::{Case, Component, Op};
use crate::strict::Builder;

const SCHEMES: &[&str] =
    &["http", "http", "http", "https", "ws", "ftp", "file", "file", "file", "x", "x", "x", "HTTP", "a+b.c"];
const SLASHES: &[&str] = &["", "/", "///", "\\", "\\\\", "/\\", "\\/", "////"];
const NAMES: &[&str] = &["a.example", "b.example", "a", "b", "A", "example", "localhost", ""];
const WORDS: &[&str] = &["a", "b", "p", "q", "A", "1", "", "", "k=v", "a-b"];
const SEGMENTS: &[&str] = &[".", "..", "..", "%2e", ".%2E", "%2e%2e", "", "c:", "C|", "a:b", "a;b"];
const LIMITS: &[u128] =
    &[0, 1, 8, 21, 80, 127, 255, 443, 1024, 32_767, 65_535, 1 << 24, 1 << 31, 1 << 32, 1 << 64];

pub(crate) struct Generator<'a> {
    pub entropy: Unstructured<'a>,
    pub text: Vec<u8>,
}

pub(crate) fn case(op: Op, entropy: &[u8]) -> Case {
    let mut generator = Generator { entropy: Unstructured::new(entropy), text: Vec::new() };
    // Running out of entropy only cuts the text short.
    let _ = match op {
        Op::Parse => generator.any(),
        Op::Resolve => generator.reference(),
        Op::Roundtrip => generator.any_or_built(),
        Op::Normalize => generator.absolute(),
        Op::Target => generator.target(),
        Op::Query => generator.pairs(),
        Op::Percent => generator.joined("", 4, Generator::oddity),
    };
    let input = std::mem::take(&mut generator.text);
    if op.has_base() {
        let _ = generator.absolute();
    }
    Case { op, input, base: generator.text }
}

impl Generator<'_> {
    fn any(&mut self) -> Result<()> {
        match self.below(8)? {
            0 => self.reference(),
            1 => self.authority(),
            _ => self.absolute(),
        }
    }

    /// A URL from the decoder's builder is one that every parser ought to read alike.
    fn any_or_built(&mut self) -> Result<()> {
        if !self.one_in(4)? {
            return self.any();
        }
        let mut value = |build: fn(&mut Self) -> Result<()>| {
            build(self)?;
            Ok(String::from_utf8_lossy(&std::mem::take(&mut self.text)).into_owned())
        };
        let builder = Builder::new(value(|this| this.choose(SCHEMES))?).host(value(Self::host)?);
        let builder =
            builder.segment(value(Self::segment)?).segment(value(Self::word)?).pair("k", value(Self::word)?);
        let (user, fragment) = (value(Self::word)?, value(Self::word)?);
        let builder = if user.is_empty() { builder } else { builder.user(user).fragment(fragment) };
        self.put(&builder.build().unwrap_or_default());
        Ok(())
    }

    fn target(&mut self) -> Result<()> {
        self.put("/");
        self.relative_path()?;
        if self.one_in(2)? {
            self.put("?");
            self.pairs()?;
        }
        Ok(())
    }

    /// Few different keys, so that they repeat and nest.
    fn pairs(&mut self) -> Result<()> {
        self.joined("&", 4, |this| {
            if this.one_in(4)? {
                this.word()?
            } else {
                this.choose(&["a", "a", "b", "0", "1", "01"])?
            }
            let (open, close) = if this.one_in(4)? { ("%5B", "%5D") } else { ("[", "]") };
            for _ in 0..this.below(6)?.saturating_sub(3) {
                this.put(open);
                this.choose(&["", "0", "1", "a", "b"])?;
                this.put(close);
            }
            this.choose(&["=", "=", "=", ""])?;
            this.word()
        })
    }

    fn absolute(&mut self) -> Result<()> {
        self.component(Component::Scheme)?;
        self.put(":");
        if self.one_in(6)? {
            self.relative_path()?
        } else {
            self.network_path()?
        }
        self.query_and_fragment()
    }

    fn reference(&mut self) -> Result<()> {
        match self.below(8)? {
            0 | 1 => return self.absolute(),
            2 | 3 => self.network_path()?,
            4 => self.component(Component::Path)?,
            5 => {}
            _ => self.relative_path()?,
        }
        self.query_and_fragment()
    }

    fn network_path(&mut self) -> Result<()> {
        if self.one_in(5)? {
            self.choose(SLASHES)?
        } else {
            self.put("//")
        }
        self.authority()?;
        self.component(Component::Path)
    }

    fn relative_path(&mut self) -> Result<()> {
        self.segment()?;
        self.component(Component::Path)
    }

    fn authority(&mut self) -> Result<()> {
        if self.one_in(4)? {
            self.component(Component::Userinfo)?;
            self.put("@");
        }
        self.component(Component::Host)?;
        self.optional(":", Component::Port)
    }

    fn query_and_fragment(&mut self) -> Result<()> {
        self.optional("?", Component::Query)?;
        self.optional("#", Component::Fragment)
    }

    fn optional(&mut self, delimiter: &str, component: Component) -> Result<()> {
        if self.one_in(4)? {
            self.put(delimiter);
            self.component(component)?;
        }
        Ok(())
    }

    pub(super) fn component(&mut self, component: Component) -> Result<()> {
        match component {
            Component::Scheme => self.choose(SCHEMES),
            Component::Userinfo => self.joined(":", 2, Self::name_or_word),
            Component::Host => self.host(),
            Component::Port if self.one_in(6)? => self.word(),
            Component::Port => self.number(),
            Component::Path => (0..self.below(4)?).try_for_each(|_| {
                self.put("/");
                self.segment()
            }),
            Component::Query if self.one_in(2)? => self.pairs(),
            _ => self.word(),
        }
    }

    /// Mostly near a limit, and now and then padded or in another radix.
    pub(super) fn number(&mut self) -> Result<()> {
        let value = match self.below(4)? {
            0 => self.entropy.arbitrary::<u16>()?.into(),
            1 => self.entropy.choose(LIMITS)? + 1,
            _ => *self.entropy.choose(LIMITS)?,
        };
        let text = match self.below(12)? {
            0 => format!("0x{value:x}"),
            1 => format!("0{value:o}"),
            2 => format!("{}{value}", "0".repeat(1 + self.below(6)?)),
            _ => value.to_string(),
        };
        self.put(&text);
        Ok(())
    }

    fn segment(&mut self) -> Result<()> {
        if self.one_in(2)? { self.choose(SEGMENTS) } else { self.word() }
    }

    fn name_or_word(&mut self) -> Result<()> {
        if self.one_in(3)? { self.choose(NAMES) } else { self.word() }
    }

    fn word(&mut self) -> Result<()> {
        self.choose(WORDS)?;
        if self.one_in(4)? {
            self.oddity()?;
            self.choose(WORDS)?;
        }
        Ok(())
    }

    /// A token of the dictionary, a byte, an escape or a character.
    pub(super) fn oddity(&mut self) -> Result<()> {
        match self.below(10)? {
            0 | 1 => self.text.push(self.entropy.int_in_range(0..=0x7F)?),
            2 => {
                let byte: u8 = self.entropy.arbitrary()?;
                self.put(&format!("%{byte:02x}"));
            }
            3 => {
                let scalar = match self.one_in(4)? {
                    true => self.entropy.arbitrary()?,
                    false => {
                        let kind = self.entropy.choose(&KINDS)?;
                        *self.entropy.choose(kind)?
                    }
                };
                self.put(scalar.encode_utf8(&mut [0; 4]));
            }
            _ => self.text.extend_from_slice(self.entropy.choose(&TOKENS)?),
        }
        Ok(())
    }

    fn joined(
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

    fn run_of(&mut self, alphabet: &[u8], length: usize) -> Result<()> {
        for _ in 0..length {
            self.text.push(*self.entropy.choose(alphabet)?);
        }
        Ok(())
    }

    fn choose(&mut self, choices: &[&str]) -> Result<()> {
        let choice = self.entropy.choose(choices)?;
        self.put(choice);
        Ok(())
    }

    fn put(&mut self, text: &str) {
        self.text.extend_from_slice(text.as_bytes());
    }

    fn below(&mut self, limit: usize) -> Result<usize> {
        self.entropy.choose_index(limit)
    }

    fn one_in(&mut self, count: usize) -> Result<bool> {
        Ok(self.below(count)? == count - 1)
    }
}
