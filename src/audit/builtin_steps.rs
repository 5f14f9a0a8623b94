//! The plain things that code does to a URL or a path on its way.

use crate::model::named_enum;
use crate::strict::resolve::without_dot_segments;
use crate::strict::{parts::Parts, split};
use crate::whatwg::percent;

named_enum! {
    /// A stage of a chain that needs no parser.
    pub(crate) enum Step("step") {
        /// Percent-decodes once.
        Decode = "decode",
        /// Removes dot segments.
        Normalize = "normalize",
        /// Makes one slash of several.
        MergeSlashes = "merge-slashes",
        /// Drops what follows a `;` in each segment, as servlet containers do.
        StripParameters = "strip-parameters",
        /// Takes a backslash for a slash, as Windows does.
        Backslashes = "backslashes",
        /// Stops at a NUL, as C does.
        CutAtNul = "cut-at-nul",
        /// Makes each capital small, as a router that ignores case does.
        Lowercase = "lowercase",
        /// Changes nothing.
        AsIs = "as-is",
    }
}

impl Step {
    /// For a whole URL, or a query.
    pub(super) fn on_text(self, text: &[u8]) -> Vec<u8> {
        match self {
            Self::Decode | Self::Backslashes | Self::CutAtNul | Self::Lowercase | Self::AsIs => {
                self.on_path(text)
            }
            _ => {
                let parts = split::reference(text);
                Parts { path: &self.on_path(parts.path), ..parts }.recompose()
            }
        }
    }

    pub(super) fn on_path(self, path: &[u8]) -> Vec<u8> {
        let before =
            |text: &[u8], mark| text.iter().copied().take_while(|&byte| byte != mark).collect::<Vec<u8>>();
        match self {
            Self::Decode => percent::decode(path).into(),
            Self::Normalize => without_dot_segments(path),
            Self::MergeSlashes => {
                let mut path = path.to_vec();
                path.dedup_by(|a, b| [*a, *b] == *b"//");
                path
            }
            Self::StripParameters => path
                .split(|&byte| byte == b'/')
                .map(|segment| before(segment, b';'))
                .collect::<Vec<_>>()
                .join(&b'/'),
            Self::Backslashes => path.iter().map(|&byte| if byte == b'\\' { b'/' } else { byte }).collect(),
            Self::CutAtNul => before(path, 0),
            Self::Lowercase => path.to_ascii_lowercase(),
            Self::AsIs => path.to_vec(),
        }
    }
}
