//! A sitemap, or an index of sitemaps: the text of each `loc`.

use std::io::BufReader;

use xml::common::Position as _;
use xml::reader::{ParserConfig, XmlEvent};

use super::gzip_and_encoding::{NOT_UTF8, Text};
use super::lines::LONGEST;
use super::{Content, Halt, Outlet, Position};

const DEEPEST: usize = 128;

pub(super) fn read(text: Text, outlet: &mut Outlet<'_>) -> Result<(), Halt> {
    let mut reader = ParserConfig::new()
        .cdata_to_characters(true)
        .override_encoding(Some(xml::Encoding::Utf8))
        .ignore_invalid_encoding_declarations(true)
        .max_data_length(LONGEST)
        .create_reader(BufReader::new(text));
    let (mut depth, mut location) = (0, None);
    loop {
        match reader.next().map_err(problem)? {
            XmlEvent::StartElement { name, .. } => {
                if depth == 0 && !["urlset", "sitemapindex"].contains(&&*name.local_name) {
                    return Err(Halt::Problem(
                        "it is XML or HTML, but no sitemap; give its URLs one a line".to_owned(),
                    ));
                }
                depth += 1;
                if depth > DEEPEST {
                    return Err(Halt::Problem(format!("its elements may nest {DEEPEST} deep")));
                }
                location = (name.local_name == "loc").then(String::new);
            }
            XmlEvent::Characters(text) => location.iter_mut().for_each(|location| location.push_str(&text)),
            XmlEvent::EndElement { .. } => {
                depth -= 1;
                if let Some(url) = location.take() {
                    let url = url.trim_ascii();
                    let content = if url.is_empty() { Content::Nothing } else { Content::text(url.into()) };
                    outlet.send(Position::Line(reader.position().row as usize + 1), content)?;
                }
            }
            XmlEvent::EndDocument => return Ok(()),
            _ => {}
        }
    }
}

/// The library's message could quote a URL.
fn problem(error: xml::reader::Error) -> Halt {
    let line = error.position().row + 1;
    Halt::Problem(match error.kind() {
        xml::reader::ErrorKind::Utf8(_) => format!("line {line}: {NOT_UTF8}"),
        xml::reader::ErrorKind::Io(error) if error.kind() == std::io::ErrorKind::InvalidData => {
            format!("line {line}: {NOT_UTF8}")
        }
        xml::reader::ErrorKind::Io(error) => format!("cannot read it: {error}"),
        _ => format!(
            "line {line} is not well-formed XML, so the rest is unread. An `&` must be written `&amp;`"
        ),
    })
}
