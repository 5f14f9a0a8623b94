//! The path states of the basic URL parser.

use super::parser::{Parser, Step, ends_path};
use super::{Departure, drive, percent};

pub(crate) fn is_single_dot(segment: &[u8]) -> bool {
    segment == b"." || segment.eq_ignore_ascii_case(b"%2e")
}

pub(crate) fn is_double_dot(segment: &[u8]) -> bool {
    ["..", ".%2e", "%2e.", "%2e%2e"].iter().any(|spelling| segment.eq_ignore_ascii_case(spelling.as_bytes()))
}

impl Parser<'_> {
    pub(super) fn path_start(&mut self, input: &str) -> Step {
        if !self.url.is_special() && ends_path(input) {
            return self.query_and_fragment(input);
        }
        self.path(self.strip_slash(input).unwrap_or(input))
    }

    pub(super) fn path(&mut self, mut input: &str) -> Step {
        if let Some(rest) = self.overlook_later_dots(input) {
            return self.query_and_fragment(rest);
        }
        loop {
            let after_drive = self.split_drive_at_tab(input);
            let (segment, rest) = self.split_segment(after_drive.unwrap_or(input));
            let next = self.strip_slash(rest);
            let is_double_dot = is_double_dot(segment.as_bytes()) && after_drive.is_none();
            let is_single_dot = is_single_dot(segment.as_bytes()) && after_drive.is_none();
            if is_double_dot && !self.keeps_drive_segment() {
                self.after_empty_file_host &= !self.url.path.is_empty();
                self.shorten_path();
            }
            if !is_double_dot && !is_single_dot {
                self.append_segment(segment);
            } else if next.is_none() && !(is_double_dot && self.drops_root()) {
                self.append_segment("");
            }
            match next {
                Some(next) => input = next,
                None => {
                    self.collapse_file_slashes();
                    return self.query_and_fragment(rest);
                }
            }
        }
    }

    fn append_segment(&mut self, segment: &str) {
        let is_drive = self.url.is_file() && self.url.path.is_empty() && drive::is_letter(segment.as_bytes());
        self.url.path.push('/');
        let may_keep_bar = is_drive && segment.ends_with('|') && self.after_empty_file_host;
        if is_drive && !(may_keep_bar && (self.departs)(Departure::DriveBarKept)) {
            self.url.path.extend([&segment[..1], ":"]);
        } else if segment.contains('^') && (self.departs)(Departure::CaretKept) {
            let pieces: Vec<String> =
                segment.split('^').map(|piece| percent::encode(piece, &percent::PATH)).collect();
            self.url.path.push_str(&pieces.join("^"));
        } else {
            percent::encode_into(&mut self.url.path, segment, &percent::PATH);
        }
    }

    pub(super) fn shorten_path(&mut self) {
        let path = &mut self.url.path;
        let starts_like_drive =
            path.rfind('/') == Some(0) && path.as_bytes().get(1..3).is_some_and(drive::is_normalized_letter);
        let is_kept = starts_like_drive
            && (path.len() == 3 || self.url.scheme == "file" && (self.departs)(Departure::DrivePrefixKept));
        if !(self.url.scheme == "file" && is_kept) {
            // An opaque path only gets here by a departure, and has no segment to lose without a slash.
            path.truncate(path.rfind('/').unwrap_or(path.len()));
        }
    }

    pub(super) fn opaque_path(&mut self, input: &str) -> Step {
        let (path, rest) = input.split_at(input.find(['?', '#']).unwrap_or(input.len()));
        self.url.has_opaque_path = true;
        self.url.path = percent::encode(path, &percent::C0_CONTROL);
        if path.ends_with(' ') && !rest.is_empty() && !(self.departs)(Departure::OpaqueSpaceKept) {
            self.url.path.pop();
            self.url.path.push_str("%20");
        }
        self.query_and_fragment(rest)
    }

    fn drops_root(&mut self) -> bool {
        !self.url.is_special() && self.url.path.is_empty() && (self.departs)(Departure::DotDotDropsRoot)
    }

    /// Takes the path as it is if its first dot after a slash starts no dot segment, if so departing.
    fn overlook_later_dots<'i>(&mut self, input: &'i str) -> Option<&'i str> {
        let (path, rest) = input.split_at(input.find(['?', '#']).unwrap_or(input.len()));
        let is_dots = |segment: &str| matches!(segment, "." | "..");
        let mut dotted = path.split('/').filter(|segment| segment.starts_with('.'));
        let is_plain = || !path.starts_with('.') && !path.contains(['%', '\\']);
        let first = dotted.next()?;
        let applies = first != "." && !first.starts_with("..") && dotted.any(is_dots) && is_plain();
        (applies && (self.departs)(Departure::LaterDotsOverlooked)).then(|| {
            path.split('/').for_each(|segment| self.append_segment(segment));
            rest
        })
    }

    fn keeps_drive_segment(&mut self) -> bool {
        let path = self.url.path.as_bytes();
        let last = path.rsplit(|&byte| byte == b'/').next().unwrap_or_default();
        let is_root = self.url.is_file() && drive::root(path) == Some(path);
        drive::starts_with_letter(last) && !is_root && (self.departs)(Departure::DriveSegmentKept)
    }

    fn collapse_file_slashes(&mut self) {
        if self.url.is_file()
            && self.url.path.starts_with("//")
            && (self.departs)(Departure::FileSlashesCollapsed)
        {
            self.url.path = format!("/{}", self.url.path.trim_start_matches('/'));
        }
    }

    /// Ends the first segment of a file path after `c:` where a tab stood, if so departing.
    fn split_drive_at_tab<'i>(&mut self, input: &'i str) -> Option<&'i str> {
        if !self.url.is_file() || !self.url.path.is_empty() || self.after_empty_file_host {
            return None;
        }
        let (letter, rest) = input.split_at_checked(2)?;
        if !drive::is_normalized_letter(letter.as_bytes()) || drive::starts_with_letter(input.as_bytes()) {
            return None;
        }
        (self.tabs.binary_search(&rest.len()).is_ok() && (self.departs)(Departure::TabEndsDrive)).then(|| {
            self.append_segment(letter);
            rest
        })
    }
}
