//! The file states of the basic URL parser.

use super::parser::{Parser, Step, ends_path};
use super::{Departure, drive, host, is_double_dot, is_single_dot};

impl Parser<'_> {
    pub(super) fn file(&mut self, input: &str) -> Step {
        self.url.scheme = "file".to_owned();
        self.url.host = Some(String::new());
        if let Some(rest) = self.strip_slash(input) {
            return self.file_slash(rest);
        }
        let Some(base) = self.base.filter(|base| base.is_file()) else {
            return self.path(input);
        };
        self.url.host.clone_from(&base.host);
        self.url.path.clone_from(&base.path);
        if ends_path(input) {
            self.url.query.clone_from(&base.query);
            self.lose_empty_query();
            return self.query_and_fragment(input);
        }
        if drive::starts_with_letter(input.as_bytes()) {
            self.url.path.clear();
            self.lose_base_host();
        } else if self.keeps_last_drive() {
            return self.glue_to_drive(input);
        } else {
            self.shorten_path();
        }
        self.path(input)
    }

    fn file_slash(&mut self, input: &str) -> Step {
        if let Some(rest) = self.strip_slash(input) {
            return self.file_host(rest);
        }
        if let Some(base) = self.base.filter(|base| base.is_file()) {
            self.url.host.clone_from(&base.host);
            if drive::starts_with_letter(input.as_bytes()) {
                self.lose_base_host();
            } else if let Some(root) = drive::root(base.path.as_bytes()) {
                self.url.path.push_str(&base.path[..root.len()]);
                self.lose_base_host();
            } else if base.path.as_bytes().get(1..3).is_some_and(drive::is_normalized_letter)
                && (self.departs)(Departure::DrivePrefixKept)
            {
                self.url.path.extend(["/", base.path[1..].split('/').next().unwrap_or_default()]);
            }
        }
        self.path(input)
    }

    fn file_host(&mut self, input: &str) -> Step {
        let (buffer, rest) = self.split_segment(input);
        if drive::is_letter(buffer.as_bytes()) {
            return self.path(input);
        }
        if !buffer.is_empty() {
            let host = host::parse(buffer, false, self.departs)?;
            self.url.host = Some(if host == "localhost" { String::new() } else { host });
        }
        self.after_empty_file_host = self.url.host.as_deref() == Some("");
        self.path_start(rest)
    }

    fn lose_base_host(&mut self) {
        if self.url.host.as_deref() != Some("") && (self.departs)(Departure::BaseHostLostToDrive) {
            self.url.host = Some(String::new());
        }
    }

    /// Whether to keep a last segment that is shaped like a drive letter, and is not the first.
    fn keeps_last_drive(&mut self) -> bool {
        let last = self.url.path.rsplit_once('/').filter(|(before, _)| !before.is_empty());
        last.is_some_and(|(_, last)| drive::is_normalized_letter(last.as_bytes()))
            && (self.departs)(Departure::DriveGluedToReference)
    }

    fn glue_to_drive(&mut self, input: &str) -> Step {
        let drive = self.url.path.split_off(self.url.path.len() - 3);
        let (segment, rest) = self.split_segment(input);
        let glued = match segment.as_bytes() {
            dots if is_double_dot(dots) => [&drive[1..], "", rest],
            dots if is_single_dot(dots) => [&drive[1..], "/", input],
            _ => [&drive[1..], "", input],
        };
        self.path(&glued.concat())
    }
}
