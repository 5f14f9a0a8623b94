//! Whether a page shows what it is expected to.

use html5gum::{DefaultEmitter, Token, Tokenizer};
use unicode_script::{Script, UnicodeScript};

use super::Error;

/// A browser shows nothing of what stands inside these.
const UNSEEN: &[&[u8]] = &[b"script", b"style", b"template", b"noscript", b"noembed", b"iframe"];

/// Wants a name, and a letter of a script, in the visible text: that without tags, comments, scripts and styles.
///
/// ```
/// use urldiff::fetch::PageCheck;
///
/// let check = PageCheck::new("Acme Ltd").script("Cyrillic").unwrap();
/// assert!(check.check("<h1>ACME <b>ltd</b></h1> Привет").is_ok());
/// assert!(check.check("<!-- Acme Ltd --> Привет").is_err());
/// ```
#[derive(Clone, Debug)]
pub struct PageCheck {
    name: String,
    script: Option<Script>,
}

impl PageCheck {
    /// Case and white space do not count.
    pub fn new(name: &str) -> Self {
        Self { name: folded(name), script: None }
    }

    /// Wants a letter of this script too, such as `Latin` or `Han`. `None` unless Unicode has one of that name.
    pub fn script(self, name: &str) -> Option<Self> {
        Some(Self { script: Some(Script::from_full_name(name)?), ..self })
    }

    /// Checks a page of HTML. Text that only a style sheet hides counts as visible.
    pub fn check(&self, html: &str) -> Result<(), Error> {
        let text = visible_text(html);
        if !folded(&text).contains(&self.name) {
            return Err(Error::NameMissing);
        }
        match self.script {
            Some(script) if !text.chars().any(|c| c.is_alphabetic() && c.script() == script) => {
                Err(Error::ScriptMissing)
            }
            _ => Ok(()),
        }
    }
}

/// By way of capitals, so that `ß` is `ss` and the two small sigmas are one.
fn folded(text: &str) -> String {
    text.chars()
        .filter(|c| !c.is_whitespace())
        .flat_map(char::to_uppercase)
        .flat_map(char::to_lowercase)
        .collect()
}

fn visible_text(html: &str) -> String {
    let mut emitter = DefaultEmitter::default();
    // So that a `<` in a script starts no tag.
    emitter.naively_switch_states(true);
    let (mut text, mut unseen) = (String::new(), Vec::new());
    for Ok(token) in Tokenizer::new_with_emitter(html, emitter) {
        match token {
            Token::StartTag(tag) if UNSEEN.contains(&&tag.name[..]) => unseen.push(tag.name),
            Token::EndTag(tag) if unseen.last() == Some(&tag.name) => drop(unseen.pop()),
            Token::String(piece) if unseen.is_empty() => text += &String::from_utf8_lossy(&piece),
            _ => {}
        }
    }
    text
}
