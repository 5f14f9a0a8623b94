//! One file a policy.

mod clean_url;
mod dns_table;
mod host_allowlist;
pub(super) mod hosts;
mod local_redirect;
mod origin;
mod path_prefix;
mod public_address;
mod query_parameter;
mod rules;
mod schemes;
mod url_prefix;

pub(super) use dns_table::PRIVATE_NAME;
pub(super) use rules::shown;
pub(crate) use rules::{Breach, Guard, Input, Rules};

use crate::model::named_enum;

named_enum! {
    /// What a check is there to ensure.
    #[non_exhaustive]
    pub enum Policy("policy") {
        /// A URL goes to an allowed host.
        HostAllowlist = "host-allowlist",
        /// A URL goes to the public internet.
        PublicAddress = "public-address",
        /// A redirect stays on the site, or goes to an allowed host.
        LocalRedirect = "local-redirect",
        /// A request target stays out of a protected path.
        PathPrefix = "path-prefix",
        /// A parameter of a query is absent, or has an allowed value.
        QueryParameter = "query-parameter",
        /// A URL has the scheme, the host and the port of an allowed one, and is at or below its path.
        UrlPrefix = "url-prefix",
        /// An `Origin` header that a browser can send is an allowed one.
        Origin = "origin",
        /// A URL has no control character and no space.
        CleanUrl = "clean-url",
    }
}

impl Policy {
    pub(crate) fn rules(self) -> &'static Rules {
        match self {
            Self::HostAllowlist => &host_allowlist::RULES,
            Self::PublicAddress => &public_address::RULES,
            Self::LocalRedirect => &local_redirect::RULES,
            Self::PathPrefix => &path_prefix::RULES,
            Self::QueryParameter => &query_parameter::RULES,
            Self::UrlPrefix => &url_prefix::RULES,
            Self::Origin => &origin::RULES,
            Self::CleanUrl => &clean_url::RULES,
        }
    }
}
