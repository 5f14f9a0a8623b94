//! What a parser is asked: an operation and its input.

use super::{Op, Setter};

/// Why a reading is wanted. It decides what a parser may leave out, never what it answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Purpose {
    /// Only compared: messages and serializations are not needed.
    Search,
    /// Compared, and its serialization is read again.
    Reread,
    /// Shown to a person or a script.
    Display,
    /// One of many tries at shrinking a hang: the wait for an answer is cut short.
    ShrinkHang,
}

/// One question to a parser.
#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    pub(crate) op: Op,
    pub(crate) input: &'a [u8],
    pub(crate) base: &'a [u8],
    pub(crate) purpose: Purpose,
}

impl<'a> Request<'a> {
    /// A request for an operation that has no base.
    pub fn new(op: Op, input: &'a [u8]) -> Self {
        Self { op, input, base: b"", purpose: Purpose::Display }
    }

    /// A request to resolve a reference against a base.
    pub fn resolve(reference: &'a [u8], base: &'a [u8]) -> Self {
        Self { base, ..Self::new(Op::Resolve, reference) }
    }

    /// The same request with this base, for an operation that has one.
    #[must_use]
    pub fn with_base(self, base: &'a [u8]) -> Self {
        Self { base, ..self }
    }

    /// The operation.
    pub fn op(&self) -> Op {
        self.op
    }

    /// The input, which may be any bytes.
    pub fn input(&self) -> &'a [u8] {
        self.input
    }

    /// The base, for an operation that has one.
    pub fn base(&self) -> Option<&'a [u8]> {
        self.op.has_base().then_some(self.base)
    }

    /// The input and the base, unless either is not UTF-8.
    pub fn as_text(&self) -> Option<(&'a str, Option<&'a str>)> {
        let base = self.base().map(std::str::from_utf8).transpose().ok()?;
        Some((std::str::from_utf8(self.input).ok()?, base))
    }

    /// For `set`: the URL, the setter and the value, unless one of them is not UTF-8 or there is no such setter.
    pub(crate) fn as_setting(&self) -> Option<(&'a str, Setter, &'a str)> {
        let (setter, value) = Setter::split(self.input)?;
        Some((std::str::from_utf8(self.base).ok()?, setter, std::str::from_utf8(value).ok()?))
    }

    /// Whether the reading will be shown or read again. If not, its message and serialization may be left out.
    pub fn wants_detail(&self) -> bool {
        self.purpose != Purpose::Search
    }

    /// A request target as a server hands it to a URL parser: `/p` becomes `http://a.example/p`. `None` unless
    /// it is UTF-8 and starts with `/`.
    pub(crate) fn target_as_url(&self) -> Option<String> {
        let (target, _) = self.as_text()?;
        target.starts_with('/').then(|| format!("http://a.example{target}"))
    }

    /// Reads a fuzzer's input. With a base that is: the base, a line `--`, the reference.
    pub(crate) fn from_fuzz_input(op: Op, data: &'a [u8]) -> Self {
        let (base, input) = if !op.has_base() {
            (&b""[..], data)
        } else if let Some(at) = memchr::memmem::find(data, SEPARATOR) {
            (&data[..at], &data[at + SEPARATOR.len()..])
        } else {
            (DEFAULT_BASE, data)
        };
        Self { op, input, base, purpose: Purpose::Search }
    }

    pub(crate) fn to_case(self) -> Case {
        Case { op: self.op, input: self.input.to_vec(), base: self.base.to_vec() }
    }
}

const SEPARATOR: &[u8] = b"\n--\n";
const DEFAULT_BASE: &[u8] = b"https://a.example/x/y";

/// An owned request. The base is empty where the operation has none.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Case {
    pub op: Op,
    pub input: Vec<u8>,
    pub base: Vec<u8>,
}

impl Case {
    /// A case of an operation that has no base.
    pub(crate) fn new(op: Op, input: impl Into<Vec<u8>>) -> Self {
        Self { op, input: input.into(), base: Vec::new() }
    }

    /// What a parser may parse on its way: the texts, and a reference as the URL that it stands for.
    pub(crate) fn parsed_texts(&self) -> Vec<Vec<u8>> {
        let Some(base) = self.base() else { return vec![self.input.clone()] };
        let scheme = &base[..memchr::memchr(b':', base).map_or(0, |colon| colon + 1)];
        if let (Op::Set, Some((setter, value))) = (self.op, Setter::split(&self.input)) {
            let before: &[&[u8]] = match setter {
                Setter::Href => &[],
                Setter::Host | Setter::Hostname => &[scheme, b"//"],
                Setter::Pathname => &[scheme, b"//a/"],
                _ => return vec![base.to_vec()],
            };
            return vec![base.to_vec(), [&before.concat(), value].concat()];
        }
        vec![self.input.clone(), base.to_vec(), [scheme, &self.input].concat(), [base, &self.input].concat()]
    }

    /// The longest input, and the longest base, that a command takes.
    pub(crate) const MAX_LENGTH: usize = 1 << 20;

    pub(crate) fn request(&self, purpose: Purpose) -> Request<'_> {
        Request { op: self.op, input: &self.input, base: &self.base, purpose }
    }

    pub(crate) fn base(&self) -> Option<&[u8]> {
        self.op.has_base().then_some(&self.base)
    }

    pub(crate) fn len(&self) -> usize {
        self.input.len() + self.base.len()
    }

    pub(crate) fn to_fuzz_input(&self) -> Vec<u8> {
        self.base().map_or_else(|| self.input.clone(), |base| [base, SEPARATOR, &self.input].concat())
    }
}
