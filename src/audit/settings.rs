//! The options of a policy: which hosts are allowed, which path is protected, and so on.

use std::collections::BTreeSet;

#[derive(Clone, Debug)]
pub(crate) struct Settings {
    /// Hosts, or the values of the parameter. Empty for the policy's default.
    pub allow: Vec<String>,
    /// Whether subdomains are left out.
    pub exact: bool,
    pub base: String,
    pub protect: String,
    pub parameter: String,
}

impl Default for Settings {
    fn default() -> Self {
        let [base, protect, parameter] = ["https://a.example/", "/admin", "role"].map(str::to_owned);
        Self { allow: Vec::new(), exact: false, base, protect, parameter }
    }
}

impl Settings {
    /// The path and the parameter go into servers' configurations and into inputs as they are.
    pub(super) fn check_names(&mut self) -> Result<(), String> {
        let is_plain = |text: &str, marks: &str| {
            !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || marks.contains(c))
        };
        self.protect.truncate(self.protect.trim_end_matches('/').len());
        if !self.protect.starts_with('/') || !is_plain(&self.protect, "/-_.~") {
            return Err("the protected path must be such as /admin: a slash, then letters, digits and /-_.~"
                .to_owned());
        }
        if !is_plain(&self.parameter, "-_.") {
            return Err("the parameter's name must be letters, digits and -_.".to_owned());
        }
        Ok(())
    }

    /// The options of `audit` that turn the usual settings into these.
    pub(super) fn options(&self, usual: &Self) -> Vec<String> {
        let named = |settings: &Self| {
            let allowed: BTreeSet<&str> = settings.allow.iter().map(String::as_str).collect();
            [
                format!("--allow={}", Vec::from_iter(allowed).join(",")),
                format!("--base={}", settings.base),
                format!("--protect={}", settings.protect),
                format!("--parameter={}", settings.parameter),
            ]
        };
        let mut options: Vec<String> = named(self).into();
        options.retain(|option| !named(usual).contains(option));
        if self.exact {
            options.push("--exact".to_owned());
        }
        options
    }
}
