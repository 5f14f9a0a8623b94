//! Rules for nginx's `server` block.

use super::{Refusal, listed, refuse_address};

const DIRECTIVES: &[&str] = &[
    "allow",
    "break",
    "deny",
    "if",
    "internal",
    "location",
    "merge_slashes",
    "proxy_pass",
    "return",
    "rewrite",
    "set",
];
/// They have no bearing on the target, and are left out.
const OF_HEADERS: &[&str] = &["add_header", "proxy_http_version", "proxy_set_header"];
const FORWARD: &str = "proxy_pass http://backend;\n";

/// The words of a directive as they are written, and the `;`, `{` or `}` after them.
struct Directive {
    line: usize,
    words: Vec<String>,
    end: char,
}

/// Each directive is written anew with its words in quotes, so that nginx cannot split it otherwise. Rules
/// that do not say what is forwarded get that in every location, and one for `/`.
pub(in crate::parsers::servers) fn vetted(text: &str) -> Result<String, Refusal> {
    let mut all = directives(text)?;
    let is = |directive: &Directive, names: &[&str]| {
        directive.words.first().is_some_and(|name| names.contains(&name.as_str()))
    };
    all.retain(|directive| !is(directive, OF_HEADERS) || directive.end != ';');
    let forward = if all.iter().any(|directive| is(directive, &["proxy_pass"])) { "" } else { FORWARD };
    // For each open block, whether it is a location.
    let (mut written, mut blocks, mut has_root) = (String::new(), Vec::new(), false);
    for Directive { line, words, end } in all {
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        if end == '}' {
            let is_location = blocks
                .pop()
                .filter(|_| words.is_empty())
                .ok_or((line, "a `}` is out of place".to_owned()))?;
            written += if is_location { forward } else { "" };
        } else {
            check(&words).map_err(|problem| (line, problem))?;
            has_root |= blocks.is_empty() && matches!(words[..], ["location", "/"] | ["location", "^~", "/"]);
            blocks.extend((end == '{').then_some(words[0] == "location"));
        }
        written.extend(words.iter().map(|word| format!("\"{word}\" ")).chain([format!("{end}\n")]));
    }
    match (blocks.is_empty(), has_root) {
        (false, _) => Err((text.lines().count(), "a `{` is not closed".to_owned())),
        (true, true) => Ok(written),
        (true, false) => Ok(format!("{written}location / {{ {forward} }}\n")),
    }
}

fn check(words: &[&str]) -> Result<(), String> {
    listed("directives", words.first().unwrap_or(&""), DIRECTIVES)?;
    let is_own_backend = |url: &str| {
        url.strip_prefix("http://backend")
            .is_some_and(|path| path.is_empty() || path.starts_with('/') && !path.contains('$'))
    };
    match words {
        ["proxy_pass", url] if is_own_backend(url) => Ok(()),
        ["proxy_pass", ..] => {
            Err("it names an address; only `http://backend`, with or without a path, is allowed".to_owned())
        }
        ["allow" | "deny", who] if *who != "all" => {
            Err(format!("`{who}` names an address; only `all` is allowed"))
        }
        ["if", ..]
            if words
                .iter()
                .any(|word| matches!(word.trim_start_matches(['(', '!']), "-f" | "-d" | "-e" | "-x")) =>
        {
            Err("it names a file".to_owned())
        }
        _ => words.iter().try_for_each(|word| refuse_address(word)),
    }
}

fn directives(text: &str) -> Result<Vec<Directive>, Refusal> {
    let (mut all, mut words) = (Vec::new(), Vec::new());
    let (mut word, mut quote, mut line, mut first_line) = (None::<String>, None, 1, 1);
    let mut characters = text.chars().peekable();
    while let Some(c) = characters.next() {
        line += usize::from(c == '\n');
        first_line = if words.is_empty() && word.is_none() { line } else { first_line };
        let is_in_variable = word.as_ref().is_some_and(|word| word.ends_with('$') && c == '{' || c == '}');
        match (c, quote) {
            ('\\', _) => word.get_or_insert_default().extend([c, characters.next().unwrap_or(c)]),
            (_, Some(open)) if c == open => {
                words.extend(word.take());
                quote = None;
            }
            ('"' | '\'', None) if word.is_none() => (quote, word) = (Some(c), Some(String::new())),
            ('"', _) => word.get_or_insert_default().push_str("\\\""),
            ('#', None) if word.is_none() => while characters.next_if(|&next| next != '\n').is_some() {},
            (' ' | '\t' | '\r' | '\n', None) => words.extend(word.take()),
            (';' | '{' | '}', None) if !is_in_variable => {
                words.extend(word.take());
                all.push(Directive { line: first_line, words: std::mem::take(&mut words), end: c });
            }
            _ => word.get_or_insert_default().push(c),
        }
    }
    if words.is_empty() && word.is_none() {
        Ok(all)
    } else {
        Err((first_line, "a `;` or a quote is missing".to_owned()))
    }
}
