//! Tests a command against the protocol. What its readings say is a matter for the oracle.

use std::ffi::OsString;
use std::time::Duration;

use super::connection::{Connection, Flush, PATIENCE, Trouble};
use super::process::Silence;
use super::protocol;
use crate::model::{Case, Component, Op, Outcome, Purpose, Reading, Request};
use crate::operations;

/// One rule, and what is wrong if it is broken.
pub(crate) struct Checked {
    pub rule: String,
    pub problem: Option<String>,
}

type Check = fn(&mut Connection, Op) -> Result<(), String>;

/// Each check gets a process of its own, so that one fault is told once.
pub(crate) fn run(command: &[OsString]) -> Vec<Checked> {
    let checked =
        |rule: &str, result: Result<(), String>| Checked { rule: rule.to_owned(), problem: result.err() };
    let first = match Connection::open(command) {
        Ok(connection) => connection,
        Err(problem) => return vec![checked("greeting", Err(problem))],
    };
    let mut results = vec![checked("greeting", protocol::check_greeting(&first.greeting))];
    let mut run = |rule: &str, op, check: Check| {
        let result = Connection::open(command).and_then(|mut connection| check(&mut connection, op));
        results.push(checked(&format!("{op}: {rule}"), result));
        results.last().is_some_and(|last| last.problem.is_none())
    };
    for (place, &op) in first.hello.ops.iter().enumerate() {
        if run("an ordinary input", op, ordinary) {
            run("any bytes", op, any_bytes);
            if place == 0 {
                run("a batch larger than a pipe", op, large_batch);
                run("the same answer each time", op, steady);
                run("an empty batch, and the end of input", op, quiet_end);
            }
        }
    }
    if first.hello.can_decide {
        let result = Connection::open(command)
            .and_then(|connection| any_bytes(&mut Connection { is_deciding: true, ..connection }, Op::Parse));
        results.push(checked("decide: any bytes", result));
    }
    results
}

fn case(op: Op, input: &[u8]) -> Case {
    Case {
        op,
        input: input.to_vec(),
        base: if op.has_base() { b"http://a.example/x/y".to_vec() } else { Vec::new() },
    }
}

fn sample(op: Op, word: &str) -> Case {
    case(op, (operations::of(op).sample)(word).as_bytes())
}

fn ask(connection: &mut Connection, cases: &[Case], what: &str) -> Result<Vec<Reading>, String> {
    let requests: Vec<Request<'_>> = cases.iter().map(|case| case.request(Purpose::Display)).collect();
    let (patience, mut readings) = (PATIENCE + Duration::from_millis(20) * cases.len() as u32, Vec::new());
    match connection.exchange(&requests, Flush::AtEnd, patience, &mut readings) {
        Ok(()) => Ok(readings),
        Err(Trouble::Broken(problem)) => Err(problem),
        Err(Trouble::Ended(status)) => {
            Err(format!("it ended ({status}) on {what}; it should reply `skip`, `reject` or `crash`"))
        }
        Err(Trouble::TimedOut) => Err(format!(
            "no reply to {what} came in {patience:.0?}; it must write one line for each request, and flush at an empty line"
        )),
    }
}

fn ordinary(connection: &mut Connection, op: Op) -> Result<(), String> {
    let case = sample(op, "b");
    let shown = String::from_utf8_lossy(&case.input).into_owned();
    let reading = ask(connection, &[case], &shown)?.remove(0);
    match reading.outcome {
        Outcome::Accepted if reading.exposed.is_empty() => Err(format!("`fields=` lists no field of {op}")),
        Outcome::Accepted if reading.value(Component::Scheme) == Some(b"http:") => {
            Err("it gives the scheme `http:`; a field has no delimiters".to_owned())
        }
        Outcome::Accepted => Ok(()),
        outcome => Err(format!("{shown} is {outcome}; is the request decoded from hex?")),
    }
}

fn any_bytes(connection: &mut Connection, op: Op) -> Result<(), String> {
    let long = sample(op, &"a".repeat(100_000));
    for (what, case) in [
        ("the empty input, whose request has a space and then nothing", case(op, b"")),
        ("a NUL", sample(op, "a\0b")),
        ("a newline", sample(op, "a\r\nb")),
        ("bytes that are not UTF-8", case(op, b"/\xFF\xC0")),
        ("an IPv6 address", case(op, b"http://u:p@[::1]:81/")),
        ("all ASCII punctuation", case(op, &Vec::from_iter((0..128).filter(u8::is_ascii_punctuation)))),
        ("an input of 200 kB", long),
    ] {
        ask(connection, &[case], what)?;
    }
    Ok(())
}

fn large_batch(connection: &mut Connection, op: Op) -> Result<(), String> {
    let cases: Vec<Case> = (0..1000).map(|number| sample(op, &format!("w{number:040}"))).collect();
    let readings = ask(connection, &cases, "a batch of 1000 requests")?;
    for place in [0, 1, 500, 999] {
        let alone = ask(connection, &cases[place..=place], "a second batch")?.remove(0);
        if alone.outcome != readings[place].outcome || !alone.differences(&readings[place]).is_empty() {
            return Err(format!(
                "reply {} of a batch is not the reply to that request alone; replies must come in order, and depend on nothing else",
                place + 1
            ));
        }
    }
    Ok(())
}

fn steady(connection: &mut Connection, op: Op) -> Result<(), String> {
    let cases = vec![sample(op, "b"); 2000];
    let readings = ask(connection, &cases, "one of 2000 equal requests")?;
    match readings.iter().filter(|reading| !reading.is_same_answer(&readings[0])).count() {
        0 => Ok(()),
        others => Err(format!(
            "{others} of 2000 equal requests got another answer than the first; a reply must depend on its request alone"
        )),
    }
}

fn quiet_end(connection: &mut Connection, _: Op) -> Result<(), String> {
    connection.process.send("\n".to_owned());
    connection.process.close_input();
    match connection.process.receive(PATIENCE, 1 << 20) {
        Err(Silence::Ended(_)) => Ok(()),
        Err(Silence::TimedOut) => {
            Err("it does not exit at the end of its input, or a process that it started does not".to_owned())
        }
        Ok(_) | Err(Silence::TooLong) => {
            Err("it writes a line for an empty line, or at the end of its input".to_owned())
        }
    }
}
