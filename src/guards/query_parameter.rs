//! The guard against parameter pollution.

use super::Denial;
use crate::strict::Query;

/// Reads one parameter, and denies a query in which another reader could find another value for it.
///
/// ```
/// use urldiff::guards::QueryParameter;
///
/// let guard = QueryParameter::new("user_id");
/// assert_eq!(guard.check("tag=a&tag=b&user_id=7")?.as_deref(), Some("7"));
/// assert_eq!(guard.check("tag=a")?, None);
/// for query in ["user_id=7&user_id=8", "user_id=7&user.id=8", "user_id%5B%5D=8", "a=b;user_id=8"] {
///     assert!(guard.check(query).is_err());
/// }
/// # Ok::<(), urldiff::guards::Denial>(())
/// ```
#[derive(Clone, Debug)]
pub struct QueryParameter {
    name: String,
}

impl QueryParameter {
    /// Guards the parameter of this name, as it is once decoded.
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned() }
    }

    /// The decoded value in a query without its `?`, or `None` if it has no such parameter.
    pub fn check(&self, query: &(impl AsRef<[u8]> + ?Sized)) -> Result<Option<String>, Denial> {
        let raw = query.as_ref();
        let (query, own) = (Query::parse(raw)?, skeleton(&self.name));
        // Frameworks nest at brackets, cut at NUL, and turn punctuation into `_`.
        let may_be_it = |key: &str| {
            let mut rest = own.as_str();
            let is_whole = |piece| {
                rest.strip_prefix(&skeleton(piece)).map(|shorter| {
                    rest = shorter;
                    rest.is_empty()
                })
            };
            key.split(['[', ']', '\0']).map_while(is_whole).any(|is_whole| is_whole)
        };
        let mut alike = query.pairs().filter(|(key, _)| may_be_it(key));
        match (alike.next(), alike.next()) {
            // Some split at `;` too, and some at the first `]=`.
            _ if raw.contains(&b';') => Err(Denial::Ambiguous),
            (Some((key, value)), None) if key == self.name && !value.contains("]=") => {
                Ok(Some(value.to_owned()))
            }
            (None, _) => Ok(None),
            _ => Err(Denial::Ambiguous),
        }
    }
}

/// The letters and digits of a key, in lowercase.
fn skeleton(key: &str) -> String {
    key.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
