//! Random URLs, and their components.

use arbitrary::Result;

use super::Generator;
use super::host::host;
use super::words::{name_or_word, number, word};
use crate::model::Component;

const SCHEMES: &[&str] =
    &["http", "http", "http", "https", "ws", "ftp", "file", "file", "file", "x", "x", "x", "HTTP", "a+b.c"];
const SLASHES: &[&str] = &["", "/", "///", "\\", "\\\\", "/\\", "\\/", "////"];
const SEGMENTS: &[&str] = &[".", "..", "..", "%2e", ".%2E", "%2e%2e", "", "c:", "C|", "a:b", "a;b"];

#[rustfmt::skip]
const STARTS: &[&str] = &[
    "http://a", "https://a:80", "http://u:p@a:81", "http://u@a", "x://a", "x://u@a", "x://:p@a", "x://a:81", "x://", "x:", "x:/.",
    "x:p", "file://", "file://a",
];

/// Few different keys, so that they repeat and nest.
pub(crate) fn pairs(generator: &mut Generator<'_>) -> Result<()> {
    generator.joined("&", 4, |generator| {
        if generator.one_in(4)? {
            word(generator)?
        } else {
            generator.choose(&["a", "a", "b", "0", "1", "01"])?
        }
        let (open, close) = if generator.one_in(4)? { ("%5B", "%5D") } else { ("[", "]") };
        for _ in 0..generator.below(6)?.saturating_sub(3) {
            generator.put(open);
            generator.choose(&["", "0", "1", "a", "b"])?;
            generator.put(close);
        }
        generator.choose(&["=", "=", "=", ""])?;
        word(generator)
    })
}

pub(crate) fn absolute(generator: &mut Generator<'_>) -> Result<()> {
    component(generator, Component::Scheme)?;
    generator.put(":");
    if generator.one_in(6)? {
        relative_path(generator)?
    } else {
        network_path(generator)?
    }
    query_and_fragment(generator)
}

/// A URL that most parsers take. Two of them often have the same start, and some of their segments in common.
pub(crate) fn familiar(generator: &mut Generator<'_>) -> Result<()> {
    match generator.below(8)? {
        0 => return absolute(generator),
        1..4 => generator.choose(STARTS)?,
        _ => generator.put(STARTS[0]),
    }
    for _ in 0..generator.below(4)? {
        generator.put("/");
        if generator.one_in(4)? { segment(generator)? } else { generator.choose(&["p", "p", "q", ""])? }
    }
    query_and_fragment(generator)
}

pub(crate) fn reference(generator: &mut Generator<'_>) -> Result<()> {
    match generator.below(8)? {
        0 | 1 => return absolute(generator),
        2 | 3 => network_path(generator)?,
        4 => component(generator, Component::Path)?,
        5 => {}
        _ => relative_path(generator)?,
    }
    query_and_fragment(generator)
}

fn network_path(generator: &mut Generator<'_>) -> Result<()> {
    if generator.one_in(5)? {
        generator.choose(SLASHES)?
    } else {
        generator.put("//")
    }
    authority(generator)?;
    component(generator, Component::Path)
}

pub(crate) fn relative_path(generator: &mut Generator<'_>) -> Result<()> {
    segment(generator)?;
    component(generator, Component::Path)
}

pub(crate) fn authority(generator: &mut Generator<'_>) -> Result<()> {
    if generator.one_in(4)? {
        component(generator, Component::Userinfo)?;
        generator.put("@");
    }
    component(generator, Component::Host)?;
    optional(generator, ":", Component::Port)
}

fn query_and_fragment(generator: &mut Generator<'_>) -> Result<()> {
    optional(generator, "?", Component::Query)?;
    optional(generator, "#", Component::Fragment)
}

fn optional(generator: &mut Generator<'_>, delimiter: &str, part: Component) -> Result<()> {
    if generator.one_in(4)? {
        generator.put(delimiter);
        component(generator, part)?;
    }
    Ok(())
}

pub(crate) fn component(generator: &mut Generator<'_>, part: Component) -> Result<()> {
    match part {
        Component::Scheme => scheme(generator),
        Component::Userinfo => generator.joined(":", 2, name_or_word),
        Component::Host => host(generator),
        Component::Port if generator.one_in(6)? => word(generator),
        Component::Port => number(generator),
        Component::Path => (0..generator.below(4)?).try_for_each(|_| {
            generator.put("/");
            segment(generator)
        }),
        Component::Query if generator.one_in(2)? => pairs(generator),
        _ => word(generator),
    }
}

pub(crate) fn segment(generator: &mut Generator<'_>) -> Result<()> {
    if generator.one_in(2)? { generator.choose(SEGMENTS) } else { word(generator) }
}

pub(crate) fn scheme(generator: &mut Generator<'_>) -> Result<()> {
    generator.choose(SCHEMES)
}
