//! Deviations in slices and file paths, which contradict what the getters of the same URL say.

use super::model;
use crate::model::{Component, Crash, Op, Reading, Request};
use crate::operations::inspect;
use crate::oracle::causes::cause::Clause::{Rfc, Url};
use crate::oracle::causes::cause::{Cause, Example::Of, Stance};
use crate::oracle::causes::deviations::switches::Switches;

pub(crate) static ALL: &[&Cause] = &[
    &PASSWORD_SLICE_PANICS,
    &PASSWORD_SLICE_IS_AT,
    &ESCAPED_SLASH_IN_FILE_PATH,
    &SLASH_AFTER_DRIVE_LIKE_END,
];

static PASSWORD_SLICE_PANICS: Cause = Cause {
    name: "password-slice-panics",
    text: "To slice the password of a URL that ends after its `//` panics.",
    clauses: &[Url("password getter", "dom-url-password")],
    examples: &[Of(Op::Inspect, "x://")],
    stance: Stance::Bug,
};

static PASSWORD_SLICE_IS_AT: Cause = Cause {
    name: "password-slice-is-at",
    text: "Where there is a user but no password, the slice of the password is the `@`. The getter says that there \
           is none.",
    clauses: &[Url("password getter", "dom-url-password")],
    examples: &[Of(Op::Inspect, "http://u@a.example/")],
    stance: Stance::Bug,
};

static ESCAPED_SLASH_IN_FILE_PATH: Cause = Cause {
    name: "escaped-slash-in-file-path",
    text: "`%2F` becomes a separator in the file path, so `..%2F` climbs out of a folder that the URL's own \
           segments stay in.",
    clauses: &[Rfc(3986, "2.4")],
    examples: &[Of(Op::Inspect, "file:///srv/..%2Fetc")],
    stance: Stance::Permitted,
};

static SLASH_AFTER_DRIVE_LIKE_END: Cause = Cause {
    name: "slash-after-drive-like-end",
    text: "A file path that ends in a letter and `:` or `|` gets a slash, in any segment and on Unix too.",
    clauses: &[Rfc(8089, "2")],
    examples: &[Of(Op::Inspect, "file:///srv/notes:")],
    stance: Stance::Bug,
};

pub(crate) fn predict(request: &Request<'_>, switches: &mut Switches<'_>) -> Reading {
    let url = model::predict(request, switches);
    let (parts, mut reading) = (url.parts(), url.clone());
    if parts.host == Some(b"")
        && parts.path.is_empty()
        && parts.query.or(parts.fragment).is_none()
        && switches.fire(&PASSWORD_SLICE_PANICS)
    {
        return Reading::crashed(Crash::Panic, "");
    }
    if let Some(user) = parts.userinfo
        && !user.contains(&b':')
        && switches.fire(&PASSWORD_SLICE_IS_AT)
    {
        reading.set(Component::Userinfo, Some(&[user, b":@"].concat()));
    }
    if let Some(mut path) = inspect::file_path(&url)
        && (url.value(Component::FilePath).is_some() || switches.fire(&ESCAPED_SLASH_IN_FILE_PATH))
    {
        if matches!(path[..], [.., letter, b':' | b'|'] if letter.is_ascii_alphabetic())
            && switches.fire(&SLASH_AFTER_DRIVE_LIKE_END)
        {
            path.push(b'/');
        }
        reading.set(Component::FilePath, Some(&path));
    }
    reading
}
