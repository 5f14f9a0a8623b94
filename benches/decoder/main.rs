//! The strict decoder beside its peers: `cargo bench --bench decoder`. All must first give the same answer.

mod poco;

use std::borrow::Cow;
use std::hint::black_box;
use std::time::{Duration, Instant};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use urldiff::strict::{self, percent};

const ROUNDS: usize = 41;
const ROUND: Duration = Duration::from_millis(2);
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// Its name, and the nanoseconds that one call takes in a round.
type Entrant<'a> = (&'static str, Box<dyn FnMut() -> f64 + 'a>);

fn entrant<'a, T>(name: &'static str, input: &'a str, call: impl Fn(&'a str) -> T + 'a) -> Entrant<'a> {
    let round = move || {
        let (start, mut calls) = (Instant::now(), 0);
        while start.elapsed() < ROUND {
            (0..200).for_each(|_| drop(black_box(call(black_box(input)))));
            calls += 200;
        }
        start.elapsed().as_nanos() as f64 / f64::from(calls)
    };
    (name, Box::new(round))
}

/// The rounds take turns, so that a busy moment costs all alike. The first entrant is ours.
fn race(title: &str, input: &str, mut entrants: Vec<Entrant<'_>>) {
    let mut times = vec![Vec::new(); entrants.len()];
    for _ in 0..ROUNDS {
        entrants.iter_mut().zip(&mut times).for_each(|((_, round), times)| times.push(round()));
    }
    times.iter_mut().for_each(|times| times.sort_by(f64::total_cmp));
    let ours = times[0][ROUNDS / 2];
    print!("{title}, {} bytes: strict {ours:.0} ns", input.len());
    for ((name, _), times) in entrants.iter().zip(&times).skip(1) {
        print!("; {name} {:.0} ns, {:.2}x", times[ROUNDS / 2], times[ROUNDS / 2] / ours);
    }
    println!();
}

fn parse(title: &str, url: &str) {
    let fluent = |url| fluent_uri::UriRef::parse(url).expect("valid");
    let iri = |url| iri_string::types::UriReferenceStr::new(url).expect("valid");
    let (ours, http) = (strict::parse(url).expect("valid"), http::Uri::try_from(url).expect("valid"));
    let answer = (ours.host(), ours.path(), ours.query());
    let (theirs, authority) = (fluent(url), iri(url).authority_components());
    assert_eq!(
        answer,
        (
            theirs.authority().map(|it| it.host()),
            theirs.path().as_str(),
            theirs.query().map(|it| it.as_str())
        )
    );
    assert_eq!(answer, (authority.map(|it| it.host()), iri(url).path_str(), iri(url).query_str()));
    assert_eq!(answer, (http.host(), http.path(), http.query()));
    let entrants = vec![
        entrant("strict", url, strict::parse),
        entrant("fluent-uri", url, fluent_uri::UriRef::parse),
        entrant("iri-string", url, iri_string::types::UriReferenceStr::new),
        entrant("http", url, http::Uri::try_from),
    ];
    race(title, url, entrants);
}

fn codec(title: &str, plain: &str, poco: Option<&poco::Poco>) {
    let encode = |text| percent::encode(text, percent::EncodeSet::Component);
    let their_encode = |text| Cow::from(utf8_percent_encode(text, RESERVED));
    let their_decode = |text| percent_decode_str(text).decode_utf8();
    let escaped: &str = &their_encode(plain);
    assert_eq!(encode(plain), escaped);
    assert_eq!([strict::decode(escaped).expect("valid"), their_decode(escaped).expect("valid")], [plain; 2]);
    let mut decoders =
        vec![entrant("strict", escaped, strict::decode), entrant("percent-encoding", escaped, their_decode)];
    let mut encoders =
        vec![entrant("strict", plain, encode), entrant("percent-encoding", plain, their_encode)];
    if let Some(poco) = poco {
        decoders.push(("Poco", Box::new(|| poco.round("decode", escaped, plain))));
        encoders.push(("Poco", Box::new(|| poco.round("encode", plain, escaped))));
    }
    race(&format!("decode, {title}"), escaped, decoders);
    race(&format!("encode, {title}"), plain, encoders);
}

fn main() {
    let pairs: Vec<String> =
        (0..60).map(|number| format!("field_{number}=some%20value-{}", number * 7919)).collect();
    parse("parse, short", "https://a.example/");
    parse(
        "parse, typical",
        "https://www.shop.example:8443/catalog/items/48213?colour=dark%20red&size=m&sort=price#top",
    );
    parse(
        "parse, long",
        &format!("https://api.a.example/{}?{}", "v2/collections/2026/".repeat(10), pairs.join("&")),
    );
    let poco = poco::Poco::build();
    codec(
        "few escapes",
        "quarterly-report_2026-final.v3 (copy)_for-the-board-of-directors_and-the-auditors.pdf",
        poco.as_ref(),
    );
    codec("many escapes", "검색어 예시: 가격 & 배송/반품 정책은 어디에 있나요? (100%)", poco.as_ref());
    codec("many escapes, short", "검색어 예시", poco.as_ref());
    codec("a word", "a b/c", poco.as_ref());
}
