//! What an audit holds the check to: a policy with its settings filled in.

use super::policies::{Breach, Guard, Input, Policy, hosts};
use super::settings::Settings;
use crate::guards;
use crate::model::Reading;
use crate::strict::split;

/// Most methods apply one of the policy's [`Rules`](super::policies::Rules), which say what they mean.
#[derive(Clone)]
pub(crate) struct Goal {
    pub policy: Policy,
    pub settings: Settings,
    /// Whether targets such as `http://a.example/admin` are inputs. Only a server gets them as they were sent.
    pub has_absolute_targets: bool,
}

impl Goal {
    /// Fails with the setting that makes no sense.
    pub(crate) fn new(policy: Policy, mut settings: Settings) -> Result<Self, String> {
        hosts::site(&settings)?;
        (policy.rules().fill_in)(&mut settings)?;
        settings.check_names()?;
        if !settings.schemes.is_empty()
            && !matches!(policy, Policy::HostAllowlist | Policy::LocalRedirect | Policy::PublicAddress)
        {
            return Err(format!("{policy} has no use for --scheme"));
        }
        Ok(Self { policy, settings, has_absolute_targets: false })
    }

    /// The options of `audit` that give these settings.
    pub(crate) fn options(&self) -> Vec<String> {
        let usual = Self::new(self.policy, Settings::default()).expect("the defaults make sense");
        self.settings.options(&usual.settings)
    }

    pub(crate) fn input(&self) -> Input {
        self.policy.rules().input
    }

    pub(crate) fn describe(&self) -> String {
        (self.policy.rules().describe)(&self.settings)
    }

    pub(crate) fn guard(&self) -> Guard {
        (self.policy.rules().guard)(&self.settings)
    }

    pub(crate) fn not_tested(&self) -> &'static [&'static str] {
        self.policy.rules().not_tested
    }

    /// The first that is allowed, which may be given as a whole URL.
    pub(super) fn allowed_host(&self) -> String {
        let allowed = self.settings.allow[0].as_bytes();
        String::from_utf8_lossy(split::reference(allowed).host.unwrap_or(allowed)).into_owned()
    }

    /// `/admin` for `http://a.example/admin`, if that is an input. Any other text stays as it is.
    pub(super) fn without_origin<'a>(&self, target: &'a [u8]) -> &'a [u8] {
        let rest = self.has_absolute_targets.then(|| split::after_origin(target, &self.settings.site()));
        rest.flatten().unwrap_or(target)
    }

    pub(super) fn ordinary(&self) -> String {
        (self.policy.rules().ordinary)(&self.settings)
    }

    pub(super) fn forbidden(&self) -> Vec<&str> {
        (self.policy.rules().forbidden)(&self.settings)
    }

    pub(super) fn breach(&self, reading: &Reading) -> Option<Breach> {
        (self.policy.rules().breach)(&self.settings, reading)
    }

    /// Whether code that applies the policy to this reading would let the input pass.
    pub(super) fn allows(&self, reading: &Reading) -> bool {
        self.breach(reading).is_none() && (self.policy.rules().allows)(&self.settings, reading)
    }

    pub(super) fn place(&self, reading: &Reading) -> Option<Vec<u8>> {
        self.input().place(&self.settings, reading)
    }

    /// [`Goal::place`], with one spelling for each host: `A.example.` is `a.example`, and `0x7f.1` is `127.0.0.1`.
    pub(super) fn canonical_place(&self, reading: &Reading) -> Option<Vec<u8>> {
        let place = self.place(reading)?;
        match hosts::canonical(&place) {
            Some(host) if self.input().has_host() => {
                Some(guards::as_ipv4(&host).map_or(host, |address| address.to_string()).into())
            }
            _ => Some(place),
        }
    }
}
