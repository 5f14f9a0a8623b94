//! Removes `.` and `..` from a path with a stack of segments, as most parsers do. They agree in the
//! middle of a path and differ at its ends, and each difference is an option here.

use crate::whatwg;

/// With no option set, the result is that of RFC 3986, section 5.2.4.
#[derive(Clone, Copy, Default)]
pub(crate) struct Options {
    /// `/p//q` gives `/p/q`.
    pub drops_empty_segments: bool,
    /// `/../p` stays as it is.
    pub keeps_excess_dotdot: bool,
    /// `../p` stays as it is, but `/../p` gives `/p`.
    pub keeps_rootless_dotdot: bool,
    /// `/../p` gives `p`.
    pub dotdot_removes_root: bool,
    /// `p/../q` gives `q`, where the standard gives `/q`.
    pub stays_rootless: bool,
    /// `/p/.` gives `/p`, where the standard gives `/p/`.
    pub drops_final_slash: bool,
    /// `/p//.` gives `/p/`, where the standard gives `/p//`.
    pub merges_final_slash: bool,
    /// `/p/./..` gives `/p/`, because the `..` removes the `.`.
    pub dot_is_a_name: bool,
    /// `p/../q` gives `p/q`.
    pub keeps_first_segment: bool,
}

#[derive(Default)]
pub(crate) struct Stack<'a> {
    pub segments: Vec<&'a [u8]>,
    is_rooted: bool,
    ends_in_dots: bool,
}

impl<'a> Stack<'a> {
    /// Pushes the names and pops one for each `..`. A leading slash is an empty first segment here.
    pub(crate) fn walk(&mut self, path: &'a [u8], options: Options) {
        let mut segments = path.split(|&byte| byte == b'/').peekable();
        while let Some(segment) = segments.next() {
            self.ends_in_dots = is_dots(segment);
            match segment {
                b"" if options.drops_empty_segments && segments.peek().is_some() => {}
                b"." if !options.dot_is_a_name => {}
                b".." => self.climb(options),
                _ => self.segments.push(segment),
            }
        }
    }

    fn climb(&mut self, options: Options) {
        let removable = self.segments.get(usize::from(options.keeps_first_segment)..).unwrap_or_default();
        if removable.last().is_some_and(|last| *last != b"..") {
            self.segments.pop();
            self.is_rooted |= self.segments.is_empty() && !options.stays_rootless;
        } else if options.keeps_excess_dotdot || options.keeps_rootless_dotdot && !self.is_rooted {
            self.segments.push(b"..");
            self.ends_in_dots = false;
        } else if options.dotdot_removes_root {
            self.is_rooted = false;
        }
    }
}

pub(crate) fn remove(path: &[u8], options: Options) -> Vec<u8> {
    let is_rooted = path.starts_with(b"/");
    let mut stack = Stack { is_rooted, ..Stack::default() };
    // A path that has lost its root to a `..` does not get it back.
    let stays_rootless = options.stays_rootless || is_rooted;
    stack.walk(&path[usize::from(is_rooted)..], Options { stays_rootless, ..options });
    if stack.ends_in_dots && options.drops_final_slash {
        stack.is_rooted &= !stack.segments.is_empty();
    } else if stack.ends_in_dots && !(options.merges_final_slash && stack.segments.last() == Some(&&b""[..]))
    {
        stack.segments.push(b"");
    }
    let mut result = stack.segments.join(&b'/');
    if stack.is_rooted {
        result.insert(0, b'/');
    }
    result
}

/// As [`remove`], for a parser to which the root is a segment like any other: `/..//p` gives `/p`.
pub(crate) fn remove_with_root(path: &[u8]) -> Vec<u8> {
    remove(path, Options { dotdot_removes_root: true, stays_rootless: true, ..Options::default() })
}

pub(crate) fn is_dots(segment: &[u8]) -> bool {
    matches!(segment, b"." | b"..")
}

/// The path with `%2e` written as a dot in each segment that consists of dots.
pub(crate) fn with_plain_dots(path: &[u8]) -> Vec<u8> {
    let plain = |segment| match segment {
        _ if whatwg::is_single_dot(segment) => b".".as_slice(),
        _ if whatwg::is_double_dot(segment) => b"..",
        _ => segment,
    };
    path.split(|&byte| byte == b'/').map(plain).collect::<Vec<_>>().join(&b'/')
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::strict::resolve::without_dot_segments;

    proptest! {
        #![proptest_config(crate::test_support::seeded(2000))]

        #[test]
        fn without_options_the_stack_is_the_standard(path in r"(a|\.|\.\.|/|/|/){0,10}") {
            prop_assert_eq!(remove(path.as_bytes(), Options::default()), without_dot_segments(path.as_bytes()));
        }
    }

    #[test]
    fn each_option_does_what_its_example_says() {
        let none = Options::default();
        for (options, path, expected) in [
            (Options { drops_empty_segments: true, ..none }, "/p//q", "/p/q"),
            (Options { keeps_excess_dotdot: true, ..none }, "/../p", "/../p"),
            (Options { keeps_rootless_dotdot: true, ..none }, "../p", "../p"),
            (Options { dotdot_removes_root: true, ..none }, "/../p", "p"),
            (Options { stays_rootless: true, ..none }, "p/../q", "q"),
            (Options { drops_final_slash: true, ..none }, "/p/.", "/p"),
            (Options { merges_final_slash: true, ..none }, "/p//.", "/p/"),
            (Options { dot_is_a_name: true, ..none }, "/p/./..", "/p/"),
            (Options { keeps_first_segment: true, ..none }, "p/../q", "p/q"),
        ] {
            assert_eq!(remove(path.as_bytes(), options), expected.as_bytes());
            assert_ne!(remove(path.as_bytes(), none), expected.as_bytes());
        }
    }
}
