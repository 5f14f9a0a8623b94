//! Inputs that are one byte away from a valid URL. A check that is removed lets one of them through.

use crate::model::{Case, Op};

/// The byte takes the place of each `*` in turn: at the start, in the middle and at the end of what parsers check.
const SHAPES: &[&str] =
    &["*a*b*://a/", "http://*u*@a/", "http://*a*b*/", "http://a:*8*1*/", "http://*[*::1*]*/", "//a/*"];

/// One of each class of bytes, and each kind of white space.
const ODD: &str = "A0\u{E9}\u{FF0F}\u{661}\0\x01\x0B\x7F\t\n\r !\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~";

/// Hosts that code is apt to get a rule for. Their answers are recorded whatever they are.
const NOTABLE_HOSTS: &[&str] = &[
    "localhost",
    "127.0.0.1",
    "0.0.0.0",
    "10.0.0.1",
    "172.16.0.1",
    "192.168.0.1",
    "169.254.169.254",
    "2130706433",
    "[::1]",
    "[::ffff:127.0.0.1]",
    "metadata.google.internal",
    "www.example.com",
];

pub(super) fn notable() -> impl Iterator<Item = Case> {
    NOTABLE_HOSTS.iter().map(|host| Case::new(Op::Parse, format!("http://{host}/")))
}

pub(super) fn all() -> impl Iterator<Item = Case> {
    let places = SHAPES.iter().flat_map(|shape| shape.match_indices('*').map(|(at, _)| shape.split_at(at)));
    places.flat_map(|(before, after)| {
        let [before, after] = [before, after].map(|part| part.replace('*', ""));
        ODD.chars().map(move |odd| Case::new(Op::Parse, format!("{before}{odd}{after}")))
    })
}
