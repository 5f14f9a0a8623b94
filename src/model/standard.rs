//! The standards that parsers are held to. Each has a reference in `parsers/references`.

use super::named_enum;

named_enum! {
    /// The standard that a parser claims, and is held to.
    #[non_exhaustive]
    pub enum Standard("standard") {
        /// The `URI-reference` of RFC 3986.
        Rfc3986 = "rfc3986",
        /// The URL Standard of the WHATWG.
        Whatwg = "whatwg",
        /// The `request-target` of RFC 9112, section 3.2.
        RequestTarget = "request-target",
    }
}
