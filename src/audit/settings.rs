//! The options of a policy: which hosts are allowed, which path is protected, and so on.

use std::collections::BTreeSet;

#[derive(Clone, Debug)]
pub(crate) struct Settings {
    /// Hosts, or the values of the parameter. Empty for the policy's default.
    pub allow: Vec<String>,
    /// Whether subdomains are left out.
    pub exact: bool,
    /// Those that are allowed beside http and https, in lowercase.
    pub schemes: Vec<String>,
    pub base: String,
    pub protect: String,
    pub parameter: String,
}

impl Default for Settings {
    fn default() -> Self {
        let [base, protect, parameter] = ["https://a.example/", "/admin", "role"].map(str::to_owned);
        Self { allow: Vec::new(), exact: false, schemes: Vec::new(), base, protect, parameter }
    }
}

impl Settings {
    /// The host of the base.
    pub(crate) fn site(&self) -> String {
        let host = crate::strict::split::reference(self.base.as_bytes()).host;
        String::from_utf8_lossy(host.unwrap_or_default()).to_ascii_lowercase()
    }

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
        for scheme in &mut self.schemes {
            *scheme = scheme.trim_end_matches([':', '/']).to_ascii_lowercase();
            if !is_plain(scheme, "+-.") {
                return Err(format!("{scheme:?} is not a scheme; give one such as ftp"));
            }
        }
        self.schemes.sort();
        self.schemes.dedup();
        Ok(())
    }

    /// The reverse of [`Self::options`]. `None` for an option of a later release.
    pub(crate) fn from_options(options: &[String]) -> Option<Self> {
        let mut settings = Self::default();
        for option in options {
            match option.split_once('=').unwrap_or((option, "")) {
                ("--allow", list) => settings.allow = list.split(',').map(str::to_owned).collect(),
                ("--base", base) => settings.base = base.to_owned(),
                ("--protect", path) => settings.protect = path.to_owned(),
                ("--parameter", name) => settings.parameter = name.to_owned(),
                ("--scheme", name) => settings.schemes.push(name.to_owned()),
                ("--exact", _) => settings.exact = true,
                _ => return None,
            }
        }
        Some(settings)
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
        options.extend(self.schemes.iter().map(|scheme| format!("--scheme={scheme}")));
        options
    }
}
