//! Rules for HAProxy's frontend, one a line.

use super::{Refusal, listed, refuse_address};

const DIRECTIVES: &[&str] = &["acl", "http-request"];
const ACTIONS: &[&str] = &[
    "allow",
    "deny",
    "normalize-uri",
    "replace-path",
    "replace-pathq",
    "replace-uri",
    "set-path",
    "set-pathq",
    "set-query",
    "set-uri",
    "set-var",
];
const FETCHES: &[&str] = &[
    "method",
    "path",
    "path_beg",
    "path_dir",
    "path_end",
    "path_len",
    "path_reg",
    "path_sub",
    "pathq",
    "query",
    "url",
    "url_beg",
    "url_dir",
    "url_end",
    "url_len",
    "url_param",
    "url_reg",
    "url_sub",
    "urlp",
    "var",
];
const CONVERTERS: &[&str] = &["field", "length", "lower", "regsub", "upper", "url_dec", "word"];
const FLAGS: &[&str] = &["-i", "-m", "--"];
/// `ip` is left out: it looks names up.
const MATCHES: &[&str] = &["beg", "bool", "dir", "end", "found", "int", "len", "reg", "str", "sub"];

/// Each rule is written anew from its words, so that HAProxy cannot split it otherwise.
pub(in crate::parsers::servers) fn vetted(text: &str) -> Result<String, Refusal> {
    let rule = |line| {
        let words = words(line)?;
        check(&words)?;
        Ok(words.iter().map(|word| format!("'{}' ", word.replace('\'', r"'\''"))).collect::<String>() + "\n")
    };
    text.lines().zip(1..).map(|(line, number)| rule(line).map_err(|problem| (number, problem))).collect()
}

fn words(line: &str) -> Result<Vec<String>, String> {
    let (mut words, mut word, mut quote) = (Vec::new(), String::new(), None);
    let mut characters = line.chars().peekable();
    while let Some(c) = characters.next() {
        match (c, quote) {
            _ if c.is_control() && c != '\t' => return Err("it has a control character".to_owned()),
            (_, Some(open)) if c == open => quote = None,
            (_, Some('\'')) => word.push(c),
            ('\\', _) => word.push(characters.next_if(|next| " #\\'\"$".contains(*next)).unwrap_or('\\')),
            ('$', Some(_)) => {
                return Err("a `$` in double quotes reads the environment; use single quotes".to_owned());
            }
            (_, Some(_)) => word.push(c),
            ('\'' | '"', None) => quote = Some(c),
            ('#', None) => break,
            (' ' | '\t', None) => words.push(std::mem::take(&mut word)),
            _ => word.push(c),
        }
    }
    words.push(word);
    words.retain(|word| !word.is_empty());
    if quote.is_some() { Err("a quote is not closed".to_owned()) } else { Ok(words) }
}

fn check(words: &[String]) -> Result<(), String> {
    let word = |place: usize| words.get(place).map_or("", String::as_str);
    let before = |place: usize| place.checked_sub(1).map_or("", word);
    let (is_acl, is_denial) = (word(0) == "acl", [word(0), word(1)] == ["http-request", "deny"]);
    let condition = words.iter().position(|word| word == "if" || word == "unless").unwrap_or(words.len());
    for (place, text) in words.iter().enumerate() {
        let name = text.split('(').next().unwrap_or_default();
        match (place, before(place)) {
            (0, _) => listed("directives", text, DIRECTIVES)?,
            (1, _) if !is_acl => listed("actions", name, ACTIONS)?,
            (2, action) if is_acl || action.starts_with("set-var") => check_sample(text)?,
            (_, "{" | "!{") => check_sample(text)?,
            (_, "-m") => listed("ways to match", text, MATCHES)?,
            _ if text.starts_with('-') => listed("flags", text, FLAGS)?,
            // The other arguments of `deny` read a reply from a file.
            _ if is_denial && place < condition && text.parse::<u16>().is_err() => {
                listed("arguments of `deny`", text, &["deny_status", "status"])?
            }
            _ => {}
        }
        refuse_address(text)?;
        // A format has its samples in brackets, which flags in braces may precede.
        if word(1).contains("set-") || word(1).contains("replace-") {
            let starts =
                text.match_indices('[').map(|(at, _)| at).filter(|&at| text[..at].ends_with(['%', '}', ')']));
            starts.into_iter().try_for_each(|at| check_sample(up_to_bracket(&text[at + 1..])))?;
        }
    }
    Ok(())
}

/// A `]` inside an argument list ends nothing.
fn up_to_bracket(text: &str) -> &str {
    let is_outside = |&at: &usize| text[..at].matches('(').count() <= text[..at].matches(')').count();
    &text[..text.match_indices(']').map(|(at, _)| at).find(is_outside).unwrap_or(text.len())]
}

/// A fetch, then converters. Whatever follows a `,` outside an argument list, or a `),`, is taken for one.
fn check_sample(sample: &str) -> Result<(), String> {
    let mut names =
        sample.split("),").flat_map(|piece| piece.split('(').next().unwrap_or_default().split(','));
    listed("fetches", names.next().unwrap_or_default(), FETCHES)?;
    names.try_for_each(|name| listed("converters", name, CONVERTERS))
}
