//! Deviations of a parser that copies plain path segments in bulk, and turns to a careful loop at the first character
//! that may need an escape. It keeps the path as text, with a count of its segments beside it.

use crate::oracle::causes::cause::Example::{Parse, Resolve};
use crate::oracle::causes::cause::{Cause, Clause::Url, Stance};
use crate::oracle::causes::deviations::switches::Switches;
use crate::whatwg::parser::Parser;
use crate::whatwg::{self, is_double_dot, is_single_dot};

/// Where such a parser stands in a path.
#[derive(Default)]
pub(super) struct Scan {
    /// Whether the parser has any of these deviations. If not, nothing here is kept up.
    is_followed: bool,
    is_careful: bool,
    /// The plain segments that wait to be copied. A `\` or a dot segment copies them.
    waiting: usize,
    /// Whether the path has had a segment, even if `..` has removed it since.
    had_segment: bool,
    ends_uncounted: bool,
    /// The parser's count of segments, less the true one.
    pub miscount: isize,
}

pub(crate) static ALL: &[&Cause] = &[
    &BAD_ESCAPE_HIDES_TWO_BYTES,
    &DELIMITER_LOST_AFTER_DOTS,
    &EMPTY_SEGMENT_LOST_BEFORE_ESCAPING,
    &DOT_DROPS_EMPTY_SEGMENT,
    &SEGMENTS_MISCOUNTED,
];

static BAD_ESCAPE_HIDES_TWO_BYTES: Cause = Cause {
    name: "bad-escape-hides-two-bytes",
    text: "The two bytes after a `%` that starts no escape are copied into the path unread. A `?`, `#` or slash there \
           delimits nothing, and a control character stays raw.",
    clauses: &[Url("path state", "path-state")],
    examples: &[Parse("http://a.example/%?q"), Parse("http://a.example/%/..")],
    stance: Stance::Bug,
};

static DELIMITER_LOST_AFTER_DOTS: Cause = Cause {
    name: "delimiter-lost-after-dots",
    text: "A `?` or `#` right after a dot segment counts as a slash, so the query or fragment becomes part of the path.",
    clauses: &[Url("path state", "path-state")],
    examples: &[Parse("http://a.example/p/.?q"), Parse("http://a.example/p/..#f")],
    stance: Stance::Bug,
};

static EMPTY_SEGMENT_LOST_BEFORE_ESCAPING: Cause = Cause {
    name: "empty-segment-lost-before-escaping",
    text: "An empty segment at the start of the path, or after a `\\` or a dot segment, is dropped if the next segment \
           is the first with a character that may need an escape.",
    clauses: &[Url("path state", "path-state")],
    examples: &[Parse("http://a.example//\u{E9}")],
    stance: Stance::Bug,
};

static DOT_DROPS_EMPTY_SEGMENT: Cause = Cause {
    name: "dot-drops-empty-segment",
    text: "A `.` segment removes an empty segment before it. It should remove nothing.",
    clauses: &[Url("path state", "path-state")],
    examples: &[Parse("http://a.example/p//./q")],
    stance: Stance::Bug,
};

static SEGMENTS_MISCOUNTED: Cause = Cause {
    name: "segments-miscounted",
    text: "The count of segments goes wrong, as after a `..` above the root or a dot segment at the end of the base. A \
           later `..` then removes nothing, or the wrong segment is taken for a drive.",
    clauses: &[Url("shorten a URL's path", "shorten-a-urls-path")],
    examples: &[Resolve("../\u{E9}/..", "http://a.example/"), Resolve("p", "file:///c:/.")],
    stance: Stance::Bug,
};

impl Scan {
    pub(super) fn new(switches: &Switches<'_>) -> Self {
        Self { is_followed: ALL.iter().any(|cause| switches.is_on(cause)), ..Self::default() }
    }

    /// The path of the base is taken over, and with it the count.
    pub(super) fn inherit(&mut self, base: &whatwg::Url, miscount: isize) {
        (self.had_segment, self.miscount) = (!base.path.is_empty(), miscount);
    }

    /// The drive of the base is taken over, and not counted.
    pub(super) fn inherit_uncounted(&mut self, url: &whatwg::Url) {
        self.inherit(url, -isize::from(self.is_followed && !url.path.is_empty()));
    }

    /// The next segment, and whether it is copied as it stands.
    pub(super) fn take_segment<'a>(
        &mut self,
        parser: &mut Parser<'a>,
        switches: &mut Switches<'_>,
    ) -> (&'a str, bool) {
        if !self.is_followed || self.is_careful {
            return (parser.take_segment(), false);
        }
        let Some(length) = plain_length(parser, switches.is_on(&BAD_ESCAPE_HIDES_TWO_BYTES)) else {
            self.is_careful = true;
            if self.waiting == 1 {
                self.drop_empty_segment(parser, &EMPTY_SEGMENT_LOST_BEFORE_ESCAPING, switches);
            }
            return (parser.take_segment(), false);
        };
        let hides_any = length > parser.segment().len() || parser.input[..length].bytes().any(needs_care);
        if !(hides_any && switches.fire(&BAD_ESCAPE_HIDES_TWO_BYTES)) {
            return (parser.take_segment(), false);
        }
        let segment = parser.take(length);
        self.miscount -= segment.matches('/').count().cast_signed();
        (segment, true)
    }

    /// Moves past what ends this segment, and says whether another follows.
    pub(super) fn skip_delimiter(
        &mut self,
        parser: &mut Parser<'_>,
        segment: &str,
        switches: &mut Switches<'_>,
    ) -> bool {
        if !self.is_followed {
            return parser.skip_slash();
        }
        let (is_dots, next) = (is_dot_segment(segment), parser.input.chars().next());
        if is_single_dot(segment.as_bytes()) && !self.is_careful {
            self.drop_empty_segment(parser, &DOT_DROPS_EMPTY_SEGMENT, switches);
        }
        let is_lost = is_dots && matches!(next, Some('?' | '#')) && switches.fire(&DELIMITER_LOST_AFTER_DOTS);
        if is_lost {
            parser.take(1);
        }
        let has_more = is_lost || parser.skip_slash();
        // A slash that a bad escape hid still starts a dot segment, but is not counted.
        let was_hidden = !self.is_careful && matches!(segment.as_bytes(), [.., b'%', _]);
        if has_more && was_hidden && switches.is_on(&BAD_ESCAPE_HIDES_TWO_BYTES) {
            self.miscount -= isize::from(is_dot_segment(parser.segment()));
        }
        let is_counted = self.waiting > 0 || self.is_careful && next.is_some();
        self.ends_uncounted = !has_more && (is_dots || segment.is_empty() && !is_counted);
        self.had_segment |= !is_dots;
        self.waiting = if is_dots || next == Some('\\') && !self.is_careful { 0 } else { self.waiting + 1 };
        has_more
    }

    /// The empty segment at the end goes uncounted, unless it is the only one.
    pub(super) fn finish(&mut self, url: &whatwg::Url) {
        if self.ends_uncounted && !self.has_counted(url, 1) {
            self.miscount -= 1;
        }
    }

    fn drop_empty_segment(
        &mut self,
        parser: &mut Parser<'_>,
        cause: &'static Cause,
        switches: &mut Switches<'_>,
    ) {
        if parser.url.path.ends_with('/') && switches.fire(cause) {
            parser.url.path.pop();
            self.miscount += 1;
        }
    }

    fn has_counted(&self, url: &whatwg::Url, segments: isize) -> bool {
        usize::try_from(segments - self.miscount)
            .is_ok_and(|real| url.path.matches('/').take(real + 1).count() == real)
    }

    /// Whether the parser takes the path to have so many segments.
    pub(super) fn has_segments(
        &self,
        url: &whatwg::Url,
        segments: isize,
        switches: &mut Switches<'_>,
    ) -> bool {
        let is_true = Self::default().has_counted(url, segments);
        let is_mistaken = self.miscount != 0 && self.has_counted(url, segments) != is_true;
        is_true != (is_mistaken && switches.fire(&SEGMENTS_MISCOUNTED))
    }

    /// Whether a `..` goes on to remove a segment. The careful loop asks the count, and the other lets it fall below 0.
    pub(super) fn may_climb(&mut self, url: &whatwg::Url, switches: &mut Switches<'_>) -> bool {
        if !self.is_followed {
            return true;
        }
        if url.path.is_empty() {
            let counts_down = if self.is_careful { self.miscount != 0 } else { self.had_segment };
            self.miscount -= isize::from(counts_down);
            return false;
        }
        !(self.is_careful && self.has_segments(url, 0, switches))
    }
}

fn is_dot_segment(segment: &str) -> bool {
    is_single_dot(segment.as_bytes()) || is_double_dot(segment.as_bytes())
}

fn needs_care(byte: u8) -> bool {
    !byte.is_ascii_graphic() || b"\"<>[\\]^`{|}".contains(&byte)
}

/// The length of the next segment, if the parser sees nothing in it that needs care.
fn plain_length(parser: &Parser<'_>, skips_after_percent: bool) -> Option<usize> {
    let input = parser.input.as_bytes();
    let is_slash = |byte| byte == b'/' || byte == b'\\' && parser.url.is_special();
    let starts_dots = |at: usize| {
        let mut rest =
            parser.input[at..].split(|c| matches!(c, '?' | '#') || u8::try_from(c).is_ok_and(is_slash));
        rest.next().is_some_and(is_dot_segment)
    };
    let mut at = 0;
    while let Some(&byte) = input.get(at) {
        if is_slash(byte) || matches!(byte, b'?' | b'#') {
            break;
        } else if needs_care(byte) {
            return None;
        } else if byte != b'%' || !skips_after_percent {
            at += 1;
        } else if input.get(at + 2).copied().is_some_and(is_slash) && starts_dots(at + 3) {
            return Some(at + 2);
        } else {
            at += 3;
        }
    }
    Some(at.min(input.len()))
}
