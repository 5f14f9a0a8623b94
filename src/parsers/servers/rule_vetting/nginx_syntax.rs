//! Reads nginx's configuration into a tree.

use super::vetted::Refusal;

const DEEPEST: usize = 32;

pub(super) struct Directive {
    pub line: usize,
    /// As they are written, but with each `"` escaped. There is at least one.
    pub words: Vec<String>,
    pub block: Option<Vec<Directive>>,
}

/// The words up to a `;`, `{` or `}`.
struct Statement {
    line: usize,
    words: Vec<String>,
    end: char,
}

impl Directive {
    pub(super) fn name(&self) -> &str {
        &self.words[0]
    }

    pub(super) fn children(&self) -> &[Self] {
        self.block.as_deref().unwrap_or_default()
    }

    /// Whether it, or anything inside it, is such.
    pub(super) fn has(&self, is_wanted: &dyn Fn(&Self) -> bool) -> bool {
        is_wanted(self) || self.children().iter().any(|child| child.has(is_wanted))
    }
}

pub(super) fn parse(text: &str) -> Result<Vec<Directive>, Refusal> {
    // Each open block, and what stands before it.
    let (mut open, mut current) = (Vec::new(), Vec::new());
    for Statement { line, words, end } in statements(text)? {
        match (end, words.is_empty()) {
            (';', false) => current.push(Directive { line, words, block: None }),
            ('{', false) if open.len() == DEEPEST => {
                return Err((line, format!("blocks may be {DEEPEST} deep")));
            }
            ('{', false) => open.push((line, words, std::mem::take(&mut current))),
            ('}', true) if !open.is_empty() => {
                let (line, words, before) = open.pop().expect("one is open");
                let block = Some(std::mem::replace(&mut current, before));
                current.push(Directive { line, words, block });
            }
            _ => return Err((line, format!("a `{end}` is out of place"))),
        }
    }
    open.last().map_or(Ok(current), |(line, ..)| Err((*line, "a `{` is not closed".to_owned())))
}

fn statements(text: &str) -> Result<Vec<Statement>, Refusal> {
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
                all.push(Statement { line: first_line, words: std::mem::take(&mut words), end: c });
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
