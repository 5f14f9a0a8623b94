//! Progress on standard error: a bar on a terminal, else a line now and then.

use std::time::Instant;

use indicatif::ProgressStyle;

use super::output::remark;

const LINE_EVERY: u64 = 10;

pub(super) struct ProgressBar {
    bar: indicatif::ProgressBar,
    start: Instant,
    lines: u64,
}

impl ProgressBar {
    pub(super) fn new(end: u64) -> Self {
        let style = ProgressStyle::with_template("{bar:24} {wide_msg}").expect("the template is valid");
        Self { bar: indicatif::ProgressBar::new(end).with_style(style), start: Instant::now(), lines: 0 }
    }

    /// For work whose end is not known.
    pub(super) fn endless() -> Self {
        let endless = Self::new(u64::MAX);
        endless.bar.set_style(
            ProgressStyle::with_template("{elapsed:>4} {wide_msg}").expect("the template is valid"),
        );
        endless
    }

    /// A line that stays, above the bar.
    pub(super) fn note(&self, text: String) {
        self.bar.suspend(|| remark(text));
    }

    pub(super) fn update(&mut self, position: u64, message: String) {
        let lines_due = self.start.elapsed().as_secs() / LINE_EVERY;
        if !self.bar.is_hidden() {
            self.bar.set_position(position);
            self.bar.set_message(message);
        } else if lines_due > self.lines && Some(position) < self.bar.length() {
            self.lines = lines_due;
            remark(message);
        }
    }
}

impl Drop for ProgressBar {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
