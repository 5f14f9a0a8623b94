//! `roundtrip`: each parser parses a URL and writes it, and what it wrote is parsed again.
//!
//! The parsers and the references are only ever asked to parse. `oracle` does the rest.

use super::generator::{Generator, Production, host, url, words};
use super::operation::Operation;
use super::parse;
use crate::strict::Builder;

pub(super) const OPERATION: Operation = Operation {
    sweep: &[("", "http://u@a:81/p?r#s"), ("", "x://a/p"), ("", "x:/./p")],
    generate,
    weight: 3,
    ..parse::OPERATION
};

/// One input in four comes from the decoder's builder. Every parser ought to read such a URL alike.
fn generate(generator: &mut Generator<'_>) -> arbitrary::Result<()> {
    if !generator.one_in(4)? {
        return (parse::OPERATION.generate)(generator);
    }
    let mut value = |production: Production| {
        production(generator)?;
        Ok(String::from_utf8_lossy(&std::mem::take(&mut generator.text)).into_owned())
    };
    let builder = Builder::new(value(url::scheme)?).host(value(host::host)?);
    let builder = builder.segment(value(url::segment)?).segment(value(words::word)?);
    let builder = builder.pair("k", value(words::word)?);
    let (user, fragment) = (value(words::word)?, value(words::word)?);
    let builder = if user.is_empty() { builder } else { builder.user(user).fragment(fragment) };
    generator.put(&builder.build().unwrap_or_default());
    Ok(())
}
