//! The worker's side: answers for a linked parser on standard input and output.

use std::io::{self, BufRead, Write};

use super::protocol::{self, Hello};
use crate::model::{ComponentSet, Op, Purpose, Request};
use crate::parsers::Parser;
use crate::parsers::ask;

pub(crate) fn serve(parser: &dyn Parser, version: &str) -> io::Result<()> {
    // Every parser accepts this, as a URL and as a query, or else one of the others as a target or a setting.
    const URL: &[u8] = b"http://a.example/";
    let exposed = |op| {
        [URL, b"/", b"href=http://a/", b"search=q"]
            .map(|input| ask(parser, &Request::new(op, input).with_base(URL)).exposed)
    };
    serve_fields(
        parser,
        version,
        Op::ALL.iter().copied().flat_map(exposed).flat_map(ComponentSet::iter).collect(),
    )
}

pub(crate) fn serve_fields(parser: &dyn Parser, version: &str, fields: ComponentSet) -> io::Result<()> {
    let mut output = io::BufWriter::new(io::stdout().lock());
    let hello = Hello {
        version: version.to_owned(),
        standard: parser.standard(),
        ops: Op::ALL.iter().copied().filter(|&op| parser.supports(op)).collect(),
        fields,
        can_decide: false,
        can_trace: false,
        libraries: Vec::new(),
    };
    writeln!(output, "{}", hello.to_line())?;
    output.flush()?;
    for line in io::stdin().lock().lines() {
        let line = line?;
        if line.is_empty() {
            output.flush()?;
            continue;
        }
        let case = protocol::parse_request(&line).map_err(io::Error::other)?;
        let mut reading = ask(parser, &case.request(Purpose::Display));
        // For `relative`, a reference also says where its answer leads.
        (reading.exposed, reading.present) =
            (reading.exposed.and(case.op.fields()), reading.present.and(case.op.fields()));
        writeln!(output, "{}", protocol::reply_line(&reading))?;
    }
    output.flush()
}
