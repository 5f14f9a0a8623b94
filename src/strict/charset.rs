//! The character sets of RFC 3986, named and composed as its ABNF composes them.

/// A set of bytes, as a table.
#[derive(Clone, Copy)]
pub(crate) struct Charset([bool; 256]);

impl Charset {
    pub(crate) const fn of(bytes: &[u8]) -> Self {
        Self([false; 256]).with(bytes)
    }

    pub(crate) const fn range(first: u8, last: u8) -> Self {
        let mut set = Self::of(&[last]);
        let mut byte = first;
        while byte < last {
            set.0[byte as usize] = true;
            byte += 1;
        }
        set
    }

    pub(crate) const fn with(mut self, bytes: &[u8]) -> Self {
        let mut index = 0;
        while index < bytes.len() {
            self.0[bytes[index] as usize] = true;
            index += 1;
        }
        self
    }

    pub(crate) const fn or(mut self, other: &Self) -> Self {
        let mut index = 0;
        while index < 256 {
            self.0[index] |= other.0[index];
            index += 1;
        }
        self
    }

    #[inline]
    pub(crate) const fn contains(&self, byte: u8) -> bool {
        self.0[byte as usize]
    }

    /// The offset of the first byte at or after `from` that is not in the set.
    #[inline]
    pub(crate) fn skip(&self, bytes: &[u8], from: usize) -> usize {
        let mut at = from;
        // A whole word needs one check of the bounds, and not eight.
        while let Some(word) = bytes[at..].first_chunk::<8>() {
            match word.iter().position(|&byte| !self.contains(byte)) {
                Some(length) => return at + length,
                None => at += word.len(),
            }
        }
        at + bytes[at..].iter().take_while(|&&byte| self.contains(byte)).count()
    }

    /// With one branch for all of them.
    #[inline]
    pub(crate) fn contains_all(&self, word: &[u8; 8]) -> bool {
        word.iter().fold(true, |all, &byte| all & self.contains(byte))
    }
}

/// `ALPHA = %x41-5A / %x61-7A`
pub(crate) static ALPHA: Charset = Charset::range(b'A', b'Z').or(&Charset::range(b'a', b'z'));

/// `DIGIT = %x30-39`
pub(crate) static DIGIT: Charset = Charset::range(b'0', b'9');

/// `HEXDIG = DIGIT / "A" / "B" / "C" / "D" / "E" / "F"`, in either case
pub(crate) static HEXDIG: Charset = DIGIT.with(b"ABCDEFabcdef");

/// `unreserved = ALPHA / DIGIT / "-" / "." / "_" / "~"`
pub(crate) static UNRESERVED: Charset = ALPHA.or(&DIGIT).with(b"-._~");

/// `sub-delims = "!" / "$" / "&" / "'" / "(" / ")" / "*" / "+" / "," / ";" / "="`
pub(crate) static SUB_DELIMS: Charset = Charset::of(b"!$&'()*+,;=");

/// `scheme = ALPHA *( ALPHA / DIGIT / "+" / "-" / "." )`
pub(crate) static SCHEME: Charset = ALPHA.or(&DIGIT).with(b"+-.");

/// `reg-name = *( unreserved / pct-encoded / sub-delims )`
pub(crate) static REG_NAME: Charset = UNRESERVED.or(&SUB_DELIMS);

/// `userinfo = *( unreserved / pct-encoded / sub-delims / ":" )`
pub(crate) static USERINFO: Charset = REG_NAME.with(b":");

/// `IPvFuture = "v" 1*HEXDIG "." 1*( unreserved / sub-delims / ":" )`
pub(crate) static IPVFUTURE: Charset = REG_NAME.with(b":");

/// `segment-nz-nc = 1*( unreserved / pct-encoded / sub-delims / "@" )`
pub(crate) static SEGMENT_NC: Charset = REG_NAME.with(b"@");

/// `pchar = unreserved / pct-encoded / sub-delims / ":" / "@"`
pub(crate) static PCHAR: Charset = REG_NAME.with(b":@");

/// `path-abempty = *( "/" *pchar )`
pub(crate) static PATH: Charset = PCHAR.with(b"/");

/// `query = *( pchar / "/" / "?" )`, and `fragment` likewise
pub(crate) static QUERY: Charset = PCHAR.with(b"/?");
