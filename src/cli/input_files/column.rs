//! Which column of a table, or which key of an object, holds the URLs.

use super::{Content, request_line};
use crate::model::safe_text;
use crate::strict::split;

/// What the first records show of a column.
pub(super) struct Column {
    name: String,
    filled: usize,
    urls: usize,
    request_lines: usize,
}

impl Column {
    pub(super) fn new(name: &str) -> Self {
        Self { name: name.trim().to_owned(), filled: 0, urls: 0, request_lines: 0 }
    }

    pub(super) fn name(&self) -> &str {
        &self.name
    }

    /// `requesturi` for `request.uri`, `request_uri` and `RequestURI`.
    fn letters(&self) -> String {
        letters(&self.name)
    }

    fn is_referer(&self) -> bool {
        ["referer", "referrer"].iter().any(|word| self.letters().contains(word))
    }

    fn is_query(&self) -> bool {
        is_query_name(&self.name)
    }

    fn holds_request_lines(&self) -> bool {
        self.request_lines > 0
            && (2 * self.request_lines > self.filled || self.letters().ends_with("request"))
    }

    /// The target as it was sent. Beside it, nginx's `uri` is decoded and normalized.
    fn holds_raw_targets(&self) -> bool {
        self.holds_urls() && ["requesturi", "requesttarget"].iter().any(|end| self.letters().ends_with(end))
    }

    pub(super) fn see(&mut self, value: &[u8]) {
        self.filled += usize::from(!value.is_empty());
        self.urls += usize::from(looks_like_url(value));
        self.request_lines += usize::from(request_line::is_whole(value));
    }

    fn holds_urls(&self) -> bool {
        2 * self.urls > self.filled
    }
}

fn letters(name: &str) -> String {
    name.to_lowercase().replace(|c: char| !c.is_ascii_alphabetic(), "")
}

pub(super) fn is_query_name(name: &str) -> bool {
    let letters = letters(name);
    ["query", "querystring", "args"].iter().any(|end| letters.ends_with(end))
}

pub(super) fn looks_like_url(value: &[u8]) -> bool {
    value.starts_with(b"/") || matches!(split::scheme(value), (Some(_), [b'/', ..]))
}

/// Such as `mailto:a@b`, `a.example:81/p` and `../p`, but not `user:password` or `a@b.example`.
pub(super) fn is_url_without_slashes(line: &[u8]) -> bool {
    const STARTS: [&str; 14] = [
        "http:",
        "https:",
        "ws:",
        "wss:",
        "file:",
        "mailto:",
        "tel:",
        "urn:",
        "data:",
        "blob:",
        "about:",
        "javascript:",
        "./",
        "../",
    ];
    let text = String::from_utf8_lossy(line).to_lowercase();
    let authority = text.split(['/', '?', '#']).next().unwrap_or_default();
    let (host, port) = authority.split_once(':').unwrap_or((authority, ""));
    let is_host = host.contains('.') && !host.contains('@') && port.bytes().all(|byte| byte.is_ascii_digit());
    STARTS.iter().any(|start| text.starts_with(start)) || authority.is_empty() || is_host
}

/// Such as `URL`.
pub(super) fn is_url_name(name: &str) -> bool {
    ["url", "urls", "uri", "href", "link", "input"].contains(&&*name.trim().to_lowercase())
}

/// Such as `Landing URL` or `request_uri`.
pub(super) fn hints_at_urls(name: &str) -> bool {
    let is_hint = |word: &str| word.ends_with("url") || ["urls", "uri", "href", "link"].contains(&word);
    !name.contains(['/', ':', '=', '?', '%']) && name.to_lowercase().split([' ', '_', '-', '.']).any(is_hint)
}

pub(super) fn is_named(name: &str, asked: &str) -> bool {
    name.trim().to_lowercase() == asked.trim().to_lowercase()
}

/// What the values of the chosen column are.
#[derive(Clone, Copy)]
pub(super) enum Holds {
    Urls,
    /// A log's: a value that starts with `/` is a request target.
    Targets,
    RequestLines,
}

impl Holds {
    pub(super) fn of(columns: &[Column], chosen: usize) -> Self {
        let column = &columns[chosen];
        let is_log = columns.iter().any(|other| other.letters().ends_with("method") || other.is_query());
        if column.holds_request_lines() {
            Self::RequestLines
        } else if !column.is_referer() && (is_log || column.letters().contains("request")) {
            Self::Targets
        } else {
            Self::Urls
        }
    }

    /// The place of the column in which a log has the query apart from the path.
    pub(super) fn query_beside(self, columns: &[Column]) -> Option<usize> {
        columns.iter().position(|column| matches!(self, Self::Targets) && column.is_query())
    }

    pub(super) fn content(self, value: Vec<u8>, query: Option<&[u8]>) -> Content {
        let query = query.filter(|query| {
            !matches!(query, [] | [b'-']) && value.starts_with(b"/") && !value.contains(&b'?')
        });
        let value = match query {
            Some(query) => [&value, &b"?"[..], query.strip_prefix(b"?").unwrap_or(query)].concat(),
            None => value,
        };
        match self {
            Self::Urls => Content::text(value),
            Self::Targets => request_line::input(&value),
            Self::RequestLines => request_line::target(&value).map_or(Content::Nothing, request_line::input),
        }
    }

    /// Such as `"request" as request lines`.
    pub(super) fn describe(self, columns: &[Column], chosen: usize) -> String {
        let shown =
            |place: usize| safe_text::clipped(columns[place].name.as_bytes(), 60).replace("‹space›", " ");
        let (name, query) =
            (shown(chosen), self.query_beside(columns).map(|place| format!(", with \"{}\"", shown(place))));
        match self {
            Self::Urls => format!("\"{name}\""),
            Self::Targets => format!("\"{name}\" as request targets{}", query.unwrap_or_default()),
            Self::RequestLines => format!("\"{name}\" as request lines"),
        }
    }
}

/// The place of the column, and a note if others hold URLs too. A referer is read only if it is asked for.
pub(super) fn choose(columns: &[Column], asked: Option<&str>) -> Result<(usize, Option<String>), String> {
    let those = |test: &dyn Fn(&Column) -> bool| {
        let may_be_read = |column: &Column| asked.is_some() || !column.is_referer();
        (0..columns.len()).filter(|&at| may_be_read(&columns[at]) && test(&columns[at])).collect()
    };
    let names = |places: &[usize]| {
        let names = places.iter().take(30).map(|&at| safe_text::clipped(columns[at].name.as_bytes(), 60));
        names.collect::<Vec<_>>().join(", ").replace("‹space›", " ")
    };
    let all: Vec<usize> = those(&|column| !column.name.is_empty());
    if let Some(asked) = asked {
        let named: Vec<usize> = those(&|column| is_named(&column.name, asked));
        return match (&named[..], asked.parse::<usize>()) {
            ([place], _) => Ok((*place, None)),
            ([], Ok(number)) if (1..=columns.len()).contains(&number) => Ok((number - 1, None)),
            ([], _) => Err(format!("it has no column {asked:?}; --column takes one of {}", names(&all))),
            _ => Err(format!("several columns are named {asked:?}; give --column a number")),
        };
    }
    let with_urls: Vec<usize> = those(&Column::holds_urls);
    let by_preference: [Vec<usize>; 6] = [
        those(&Column::holds_request_lines),
        those(&Column::holds_raw_targets),
        those(&|column| is_url_name(&column.name)),
        those(&|column| column.name == "witness"),
        with_urls.clone(),
        those(&|column| hints_at_urls(&column.name)),
    ];
    match by_preference.iter().find(|places| !places.is_empty()).map_or(&[][..], Vec::as_slice) {
        &[place] => {
            let others: Vec<usize> = with_urls.iter().copied().filter(|&other| other != place).collect();
            let note =
                format!("{} is read, and not {}; --column chooses another", names(&[place]), names(&others));
            Ok((place, Some(note).filter(|_| !others.is_empty())))
        }
        [] if columns.is_empty() => Err("it has no column of text, so --column can name none".to_owned()),
        [] => {
            let all = Vec::from_iter(0..columns.len());
            Err(format!(
                "no column looks like URLs or request targets, a referer aside; give --column one of {}",
                names(&all)
            ))
        }
        places => Err(format!("the URL column is ambiguous; give --column one of {}", names(places))),
    }
}
