//! One file a policy.

mod dns_table;
mod host_allowlist;
pub(super) mod hosts;
mod local_redirect;
mod path_prefix;
mod public_address;
mod query_parameter;
mod rules;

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
        }
    }
}
