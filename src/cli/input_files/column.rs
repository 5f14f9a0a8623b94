//! Which column of a table, or which key of an object, holds the URLs.

use crate::model::safe_text;
use crate::strict::split;

/// What the first records show of a column.
pub(super) struct Column {
    name: String,
    filled: usize,
    urls: usize,
}

impl Column {
    pub(super) fn new(name: &str) -> Self {
        Self { name: name.trim().to_owned(), filled: 0, urls: 0 }
    }

    pub(super) fn name(&self) -> &str {
        &self.name
    }

    pub(super) fn see(&mut self, value: &[u8]) {
        self.filled += usize::from(!value.is_empty());
        self.urls += usize::from(looks_like_url(value));
    }

    fn holds_urls(&self) -> bool {
        2 * self.urls > self.filled
    }
}

pub(super) fn looks_like_url(value: &[u8]) -> bool {
    value.starts_with(b"/") || matches!(split::scheme(value), (Some(_), [b'/', ..]))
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

/// The place of the column, and a note if others hold URLs too.
pub(super) fn choose(columns: &[Column], asked: Option<&str>) -> Result<(usize, Option<String>), String> {
    let those =
        |test: &dyn Fn(&Column) -> bool| (0..columns.len()).filter(|&at| test(&columns[at])).collect();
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
    let by_name: [Vec<usize>; 3] = [
        those(&|column| is_url_name(&column.name)),
        those(&|column| column.name == "witness"),
        those(&|column| hints_at_urls(&column.name)),
    ];
    let candidates = [&by_name[0], &by_name[1], &with_urls, &by_name[2], &all]
        .into_iter()
        .find(|places| !places.is_empty());
    match candidates.map_or(&[][..], Vec::as_slice) {
        &[place] => {
            let others: Vec<usize> = with_urls.iter().copied().filter(|&other| other != place).collect();
            let note =
                format!("{} is read, and not {}; --column chooses another", names(&[place]), names(&others));
            Ok((place, Some(note).filter(|_| !others.is_empty())))
        }
        [] => Err("it has no column of text, so --column can name none".to_owned()),
        places => Err(format!("the URL column is ambiguous; give --column one of {}", names(places))),
    }
}
