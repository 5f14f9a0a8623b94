//! The request target of HTTP/1.1 (RFC 9112, section 3.2).

use super::grammar::Cursor;
use super::{Error, ErrorKind, Uri};

/// The four forms of a request target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    /// `/path?query`. A leading `//` belongs to the path.
    Origin,
    /// `http://a.example/path?query`: any URI without a fragment.
    Absolute,
    /// `a.example:443`, for `CONNECT`.
    Authority,
    /// `*`, for `OPTIONS`. It is given as the path.
    Asterisk,
}

/// Parses a request target.
///
/// `a.example:443` fits both the authority form and the absolute form (with the scheme
/// `a.example`). A server lets the method decide; here the authority form wins.
///
/// ```
/// use urldiff::strict::{Form, parse_request_target};
///
/// let (form, target) = parse_request_target("//a.example/p?q")?;
/// assert_eq!((form, target.host(), target.path()), (Form::Origin, None, "//a.example/p"));
/// # Ok::<(), urldiff::strict::Error>(())
/// ```
pub fn parse_request_target(input: &(impl AsRef<[u8]> + ?Sized)) -> Result<(Form, Uri<'_>), Error> {
    let input = input.as_ref();
    let mut cursor = Cursor::new(input);
    let form = match input {
        [] => return Err(Error::new(ErrorKind::Empty, 0)),
        [b'*'] => cursor.path().map(|()| Form::Asterisk)?,
        [b'/', ..] => cursor.path().map(|()| Form::Origin)?,
        _ => {
            if let Some(authority) = authority_form(input) {
                return Ok((Form::Authority, authority));
            }
            cursor.required_scheme()?;
            cursor.hier_part().map(|()| Form::Absolute)?
        }
    };
    cursor.query()?;
    if cursor.peek() == Some(b'#') {
        return Err(cursor.error(ErrorKind::UnexpectedFragment));
    }
    Ok((form, Uri::finish(cursor)?))
}

/// `authority-form = uri-host ":" port`
fn authority_form(input: &[u8]) -> Option<Uri<'_>> {
    let mut cursor = Cursor::new(input);
    cursor.host().ok()?;
    if cursor.port() { Uri::finish(cursor).ok() } else { None }
}
