//! A parser is granted the deviations that it has, and no others.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use crate::model::{Component, ComponentSet, Crash, Op, Purpose, Reading, Request};
use crate::oracle::causes::deviations::{self, Mask, Switches};
use crate::oracle::causes::{self, Cause};
use crate::parsers::{self, Parser, Standard};
use crate::test_support::{Altered, baseline, deviations_of, linked};

/// Its deviations, and the habits that it lacks.
fn measured(parser: Box<dyn Parser>) -> (Vec<String>, Vec<String>) {
    let names = deviations_of(parser);
    names.into_iter().partition(|name| !name.starts_with('!'))
}

/// A parser that reads as the model does with these deviations, and then `adjust`s that.
fn model(names: &[&str], adjust: fn(&Request<'_>, Reading) -> Reading) -> Box<dyn Parser> {
    let causes: Vec<&Cause> = names.iter().map(|name| causes::named(name).unwrap()).collect();
    Box::new(Altered(linked("iri-string"), move |request: &Request<'_>, _| {
        adjust(
            request,
            deviations::predict(Standard::Rfc3986, request, &mut Switches::new(&causes, Mask::MAX)),
        )
    }))
}

fn as_it_is(_: &Request<'_>, reading: Reading) -> Reading {
    if reading.is_accepted() { reading } else { Reading::new(reading.outcome) }
}

fn with_any_base(request: &Request<'_>, mut reading: Reading) -> Reading {
    if request.op == Op::Resolve {
        reading.set_invalid(reading.invalid.without(ComponentSet::of(Component::Scheme)));
    }
    as_it_is(request, reading)
}

#[test]
fn a_linked_crate_is_granted_nothing_that_the_search_has_not_seen_it_do() {
    for parser in parsers::linked() {
        // A mode, such as `url+quirks`, parses as its crate does.
        let names = [parser.name(), parser.name().split('+').next().unwrap()];
        let own = baseline().filter(|it| it.at_fault.as_deref().is_some_and(|name| names.contains(&name)));
        let mut seen: BTreeSet<&str> = own.filter_map(|finding| finding.cause.as_deref()).collect();
        // The search cannot reach these sizes.
        seen.extend(["long-input-refused", "many-segments-refused"]);
        let (mut granted, _) = measured(parser);
        granted.retain(|name| !seen.contains(name.as_str()));
        assert_eq!(granted, [""; 0]);
    }
}

#[test]
fn a_parser_that_refuses_every_port_is_not_said_to_refuse_some() {
    let refuses_ports = |request: &Request<'_>, reading: Reading| match reading.value(Component::Port) {
        Some(_) => Reading::rejected(request, ""),
        None => as_it_is(request, reading),
    };
    assert_eq!(measured(model(&[], refuses_ports)).0, [""; 0]);
    assert_eq!(measured(model(&["port-zero-refused"], as_it_is)).0, ["port-zero-refused"]);
}

#[test]
fn a_wide_deviation_does_not_bring_the_narrow_ones_that_it_covers() {
    for name in ["unknown-scheme-refused", "empty-segments-dropped", "rootless-path-refused"] {
        assert_eq!(measured(model(&[name], as_it_is)).0, [name]);
    }
}

#[test]
fn an_example_with_a_relative_base_serves_parsers_that_take_one_and_those_that_do_not() {
    let with_no_such_scheme = |request: &Request<'_>, reading| match request.base.starts_with(b"x:") {
        true => Reading::rejected(request, ""),
        false => with_any_base(request, reading),
    };
    for adjust in [as_it_is, with_any_base, with_no_such_scheme] {
        let name = "rootless-stays-rootless";
        assert!(measured(model(&[name], adjust)).0.iter().any(|granted| granted == name));
    }
}

#[test]
fn a_deviation_is_not_granted_where_it_is_unseen_or_leaves_the_reading_unexplained() {
    let name = "authority-tabs-dropped";
    assert_eq!(measured(model(&[name], as_it_is)).0, [name]);
    let hides_host = |request: &Request<'_>, mut reading: Reading| {
        reading.exposed.remove(Component::Host);
        as_it_is(request, reading)
    };
    let spoils_path = |request: &Request<'_>, reading: Reading| match request.input.contains(&b'\t') {
        true => as_it_is(request, reading.with(Component::Path, Some("/other"))),
        false => as_it_is(request, reading),
    };
    for adjust in [hides_host, spoils_path] {
        assert_eq!(measured(model(&[name], adjust)).0, [""; 0]);
    }
}

#[test]
fn a_parser_has_the_habits_that_it_shows_on_plain_inputs() {
    let drops_empty_query = |request: &Request<'_>, reading: Reading| match reading.value(Component::Query) {
        Some([]) => as_it_is(request, reading.with(Component::Query, None::<&str>)),
        _ => as_it_is(request, reading),
    };
    let (_, mut lacking) = measured(model(&[], as_it_is));
    assert_eq!(lacking.len(), causes::field_rewrites::NEED_A_HABIT.len());
    lacking.retain(|name| name != "!empty-as-absent");
    assert_eq!(measured(model(&[], drops_empty_query)).1, lacking);
}

#[test]
fn once_it_has_hung_it_gets_less_time() {
    let purposes = Arc::new(Mutex::new(Vec::new()));
    let log = Arc::clone(&purposes);
    measured(Box::new(Altered(linked("url"), move |request: &Request<'_>, reading| {
        let mut log = log.lock().unwrap();
        log.push(request.purpose);
        if log.len() == 2 { Reading::crashed(Crash::Hang, "") } else { reading }
    })));
    assert_eq!(
        purposes.lock().unwrap()[..4],
        [Purpose::Search, Purpose::Search, Purpose::ShrinkHang, Purpose::ShrinkHang]
    );
}
