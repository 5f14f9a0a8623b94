//! Deviations of the setters of the path. What they get wrong as the parser does is in `paths`.

use super::paths::{self, PathContext};
use crate::model::Op;
use crate::oracle::causes::cause::{Cause, Clause::Url, Example::On, Stance};
use crate::oracle::causes::deviations::switches::Switches;
use crate::whatwg::parser::{State, remove_tabs};
use crate::whatwg::{
    Url as Record, drive, is_double_dot, is_single_dot, is_tab_or_newline, percent, setters,
};

pub(crate) static ALL: &[&Cause] = &[
    &OPAQUE_PATH_REPLACED,
    &PATH_ERASED,
    &DELIMITER_ERASES_PATH,
    &SLASH_ADDED_BEFORE_TAB,
    &ROOT_ADDED_TO_EMPTY_HOST,
    &END_LOST_WITH_DOT_GUARD,
    &FIRST_FILE_SEGMENT_STUCK,
    &SEGMENTS_ARE_DATA,
    &DOT_SEGMENTS_SKIPPED,
    &FIRST_EMPTY_SEGMENTS_DROPPED,
    &TABBED_DOTS_LEAVE_SLASH,
];

static OPAQUE_PATH_REPLACED: Cause = Cause {
    name: "opaque-path-replaced",
    text: "An opaque path is replaced, and a `?` or `#` in the new one stays raw. The setter should change nothing.",
    clauses: &[Url("pathname setter", "dom-url-pathname")],
    examples: &[On(Op::Set, "pathname=q", "x:p")],
    stance: Stance::Intended(&[("url", "the examples of `Url::set_path`")]),
};

static PATH_ERASED: Cause = Cause {
    name: "path-erased",
    text: "A URL without a host is left with no path at all, and so can no longer be a base. It should keep a `/`.",
    clauses: &[Url("path start state", "path-start-state")],
    examples: &[On(Op::Set, "pathname=", "x:/p")],
    stance: Stance::Bug,
};

static DELIMITER_ERASES_PATH: Cause = Cause {
    name: "delimiter-erases-path",
    text: "If the scheme is not special, a value that starts with `?` or `#` erases the path. The character should \
           be escaped.",
    clauses: &[Url("path start state", "path-start-state")],
    examples: &[On(Op::Set, "pathname=?p", "x://a.example/q")],
    stance: Stance::Bug,
};

static SLASH_ADDED_BEFORE_TAB: Cause = Cause {
    name: "slash-added-before-tab",
    text: "A slash is put before a value that starts with a tab or a newline, even if a slash follows that.",
    clauses: &[Url("path start state", "path-start-state")],
    examples: &[On(Op::Set, "pathname=\t/p", "http://a.example/")],
    stance: Stance::Bug,
};

static ROOT_ADDED_TO_EMPTY_HOST: Cause = Cause {
    name: "root-added-to-empty-host",
    text: "The empty value gives a URL with an empty host the path `/`. Its path should be empty too.",
    clauses: &[Url("path start state", "path-start-state")],
    examples: &[On(Op::Set, "pathname=", "x:///p")],
    stance: Stance::Bug,
};

static END_LOST_WITH_DOT_GUARD: Cause = Cause {
    name: "end-lost-with-dot-guard",
    text: "When a path needs `/.` before it, the query and the fragment are lost.",
    clauses: &[Url("pathname setter", "dom-url-pathname")],
    examples: &[On(Op::Set, "pathname=//p", "x:/q?r#s")],
    stance: Stance::Bug,
};

pub(super) fn pathname(url: &mut Record, value: &str, switches: &mut Switches<'_>) {
    let input = remove_tabs(value);
    if url.has_opaque_path {
        if switches.fire(&OPAQUE_PATH_REPLACED) {
            let value = value.strip_prefix('/').map_or(value.to_owned(), |rest| format!("%2F{rest}"));
            url.path = percent::encode(&*remove_tabs(&value), &percent::C0_CONTROL);
        }
        return;
    }
    let is_erased = input.is_empty() && url.host.is_none() && switches.fire(&PATH_ERASED)
        || !url.is_special() && input.starts_with(['?', '#']) && switches.fire(&DELIMITER_ERASES_PATH);
    if is_erased {
        return url.path.clear();
    }
    if url.is_file() && url.host.as_deref() == Some("") && sticks_first_segment(url, value, switches) {
        return;
    }
    let has_extra_slash = value.starts_with(is_tab_or_newline) && switches.fire(&SLASH_ADDED_BEFORE_TAB)
        || value.is_empty() && url.host.as_deref() == Some("") && switches.fire(&ROOT_ADDED_TO_EMPTY_HOST);
    let value = by_segments(url, &format!("{}{value}", if has_extra_slash { "/" } else { "" }), switches);
    parse_path(url, &value, switches);
    let has_more = url.query.is_some() || url.fragment.is_some();
    if url.host.is_none() && url.path.starts_with("//") && has_more && switches.fire(&END_LOST_WITH_DOT_GUARD)
    {
        (url.query, url.fragment) = (None, None);
    }
}

fn parse_path(url: &mut Record, value: &str, switches: &mut Switches<'_>) {
    let mut context = PathContext::of_untrimmed(&value.replace('?', "%3F").replace('#', "%23"));
    setters::pathname(url, value, |parser, state| match state {
        State::PathStart => parser.path_start_state(),
        _ => paths::path_state(parser, &mut context, switches),
    });
}

static FIRST_FILE_SEGMENT_STUCK: Cause = Cause {
    name: "first-file-segment-stuck",
    text: "In a file URL without a host, the first segment of a value that starts with no slash is not taken for \
           one: `..` does not remove it, and `c|` stays.",
    clauses: &[Url("path start state", "path-start-state")],
    examples: &[On(Op::Set, "pathname=p/../q", "file:///")],
    stance: Stance::Bug,
};

fn sticks_first_segment(url: &mut Record, value: &str, switches: &mut Switches<'_>) -> bool {
    let is_dots =
        |segment: &&str| [is_single_dot, is_double_dot].iter().any(|is| is(remove_tabs(segment).as_bytes()));
    let mut segments = value.split(['/', '\\']).skip_while(is_dots);
    let Some(first) = segments.next() else { return false };
    if remove_tabs(first).is_empty() {
        // After dots, an empty segment is the one that is not taken for a segment.
        let rest: String = segments.map(|segment| format!("/{segment}")).collect();
        let next = rest.split('/').skip(1).find(|segment| !is_dots(segment));
        let makes_drive = value.split(['/', '\\']).next().is_some_and(|it| is_dots(&it))
            && next.is_some_and(|next| drive::is_letter(remove_tabs(next).as_bytes()));
        let is_stuck = makes_drive && switches.fire(&FIRST_FILE_SEGMENT_STUCK);
        if is_stuck {
            parse_path(url, &rest, switches);
        }
        return is_stuck;
    }
    if !switches.fire(&FIRST_FILE_SEGMENT_STUCK) {
        return false;
    }
    // The test for a drive is off by one byte, too.
    let ends_drive = |&at: &usize| {
        let start = remove_tabs(&first[..at]);
        start.len() == 3
            && drive::is_normalized_letter(&start.as_bytes()[1..])
            && !remove_tabs(&first[at..]).is_empty()
    };
    let tab = first.match_indices(is_tab_or_newline).map(|(at, _)| at).take(64).find(ends_drive);
    let (first, after_tab) =
        first.split_at(tab.filter(|_| switches.fire(&paths::TAB_ENDS_DRIVE)).unwrap_or(first.len()));
    let mut other = Record { scheme: "ws".to_owned(), ..url.clone() };
    parse_path(&mut other, &format!("/{first}"), switches);
    url.path = std::mem::take(&mut other.path);
    let mut rest: String = segments.map(|segment| format!("/{segment}")).collect();
    if is_dots(&after_tab) {
        // They are not taken for a segment either.
        url.path.push_str(&format!("/{}", remove_tabs(after_tab)));
    } else if !after_tab.is_empty() {
        rest.insert_str(0, &format!("/{after_tab}"));
    }
    // The rest is a path of its own, in which no segment is a drive.
    if !rest.is_empty() {
        parse_path(&mut other, &rest, switches);
        url.path.push_str(&other.path);
    }
    true
}

static SEGMENTS_ARE_DATA: Cause = Cause {
    name: "segments-are-data",
    text: "A `%` is escaped, and so is a `\\` where it would be a slash, as each segment is taken for data.",
    clauses: &[Url("pathname setter", "dom-url-pathname")],
    examples: &[On(Op::Set, "pathname=/%41", "http://a.example/")],
    stance: Stance::Intended(&[("url", "the documentation of `PathSegmentsMut::extend`")]),
};

static DOT_SEGMENTS_SKIPPED: Cause = Cause {
    name: "dot-segments-skipped",
    text: "A segment `.` or `..` is passed over, and removes nothing.",
    clauses: &[Url("pathname setter", "dom-url-pathname")],
    examples: &[On(Op::Set, "pathname=/p/../q", "http://a.example/")],
    stance: Stance::Intended(&[("url", "the documentation of `PathSegmentsMut::extend`")]),
};

static FIRST_EMPTY_SEGMENTS_DROPPED: Cause = Cause {
    name: "first-empty-segments-dropped",
    text: "Empty segments at the start of the path are dropped.",
    clauses: &[Url("pathname setter", "dom-url-pathname")],
    examples: &[On(Op::Set, "pathname=//p", "http://a.example/")],
    stance: Stance::Bug,
};

static TABBED_DOTS_LEAVE_SLASH: Cause = Cause {
    name: "tabbed-dots-leave-slash",
    text: "A segment that is `.` or `..` but for a tab or a newline is not passed over like those. It is followed, \
           and leaves an empty segment behind.",
    clauses: &[Url("pathname setter", "dom-url-pathname")],
    examples: &[On(Op::Set, "pathname=/p/q/.\t./r", "http://a.example/")],
    stance: Stance::Bug,
};

/// What the standard's setter would have to be given, to do what one does that takes a list of segments.
fn by_segments(url: &Record, value: &str, switches: &mut Switches<'_>) -> String {
    let Some(rest) = value.strip_prefix('/') else { return value.to_owned() };
    let mut segments: Vec<String> = Vec::new();
    let mut given = rest.split('/').peekable();
    while let Some(segment) = given.next() {
        if matches!(segment, "." | "..") && switches.fire(&DOT_SEGMENTS_SKIPPED) {
            continue;
        }
        if matches!(&segments[..], [only] if remove_tabs(only).is_empty())
            && switches.fire(&FIRST_EMPTY_SEGMENTS_DROPPED)
        {
            segments.clear();
        }
        let plain = remove_tabs(segment);
        if plain != segment
            && matches!(&*plain, "." | "..")
            && given.peek().is_some()
            && switches.fire(&TABBED_DOTS_LEAVE_SLASH)
        {
            segments.pop_if(|last| plain == ".." && !drive::is_letter(remove_tabs(last).as_bytes()));
            segments.push(String::new());
            continue;
        }
        let escaped = segment.replace('%', "%25").replace('\\', if url.is_special() { "%5C" } else { "\\" });
        segments.push(if escaped != segment && switches.fire(&SEGMENTS_ARE_DATA) {
            escaped
        } else {
            segment.to_owned()
        });
    }
    if segments.is_empty() && url.path.is_empty() {
        String::new()
    } else {
        format!("/{}", segments.join("/"))
    }
}
