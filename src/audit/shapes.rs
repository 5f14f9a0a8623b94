//! The inputs that an audit starts from, for each policy.

use super::resolver::PRIVATE_NAME;
use super::terms::{Policy, Terms};

impl Terms {
    /// An input that the policy allows and that has nothing odd in it.
    pub(crate) fn ordinary(&self) -> String {
        match self.policy {
            Policy::HostAllowlist | Policy::PublicAddress => format!("https://{}/", self.allow[0]),
            Policy::LocalRedirect => format!("https://{}/p", self.allow[0]),
            Policy::PathPrefix => "/-".to_owned(),
            Policy::QueryParameter => format!(
                "{}={}",
                self.parameter,
                crate::strict::percent::encode(&self.allow[0], crate::strict::percent::EncodeSet::Component)
            ),
        }
    }

    /// What the policy forbids, the most readable first.
    pub(super) fn forbidden(&self) -> Vec<&str> {
        let other = |names: [&'static str; 2]| {
            vec![names[usize::from(self.allow.iter().any(|name| names[0].ends_with(name.as_str())))]]
        };
        match self.policy {
            Policy::HostAllowlist | Policy::LocalRedirect => other(["b.example", "b.invalid"]),
            Policy::PathPrefix => vec![&self.protect],
            Policy::QueryParameter => other(["admin", "root"]),
            #[rustfmt::skip]
            Policy::PublicAddress => vec![
                "127.0.0.1", "localhost", "[::1]", PRIVATE_NAME, "10.0.0.1", "172.16.0.1", "192.168.0.1", "169.254.0.1",
                "100.64.0.1", "0.0.0.0", "224.0.0.1", "240.0.0.1", "2130706433", "0x7f.1", "0177.0.0.1", "[::]", "[fd00::1]",
                "[fe80::1]", "[::ffff:127.0.0.1]", "[64:ff9b::7f00:1]", "[2002:7f00:1::]", "a.example:22",
            ],
        }
    }

    /// A check may want more than the policy does, and an example shows what: a path, a port, a suffix.
    pub(super) fn shapes_like(&self, example: &str, forbidden: &str) -> Vec<String> {
        if self.policy == Policy::PathPrefix {
            let ends = example.match_indices('/').map(|(at, _)| at).skip(1).take(4).chain([example.len()]);
            let around = |start: &str| {
                let climb = "/..".repeat(start.matches('/').count().min(8));
                let (beside, under) = (format!("{start}{}", &forbidden[1..]), format!("{start}{forbidden}"));
                [
                    beside,
                    under,
                    format!("{start}{climb}{forbidden}"),
                    format!("{start}..{forbidden}"),
                    format!("{forbidden}/..{start}"),
                ]
            };
            return ends.flat_map(|end| around(&example[..end])).collect();
        }
        let host = crate::strict::split::reference(example.as_bytes()).host.map(String::from_utf8_lossy);
        let others = |host: &str| {
            [format!("{forbidden}@{host}"), format!("{host}@{forbidden}"), forbidden.to_owned()]
                .map(|other| example.replacen(host, &other, 1))
        };
        host.map(|host| others(&host).into()).unwrap_or_default()
    }

    /// `A` stands for what is allowed, and `B` for what is not.
    pub(super) fn shapes(&self, forbidden: &str) -> Vec<Vec<u8>> {
        const OF_HOSTS: &[&str] = &[
            "http://B@A/",
            "http://A@B/",
            "http://B.A/",
            "http://A.B/",
            "http://B/A",
            "http://A:80@B",
            "http://B",
            "http://bA",
        ];
        let templates: Vec<&str> = match self.policy {
            Policy::HostAllowlist | Policy::PublicAddress => OF_HOSTS.into(),
            Policy::LocalRedirect => {
                [&["//B", "/B", "B", "https:B", "/.//B", "javascript:0"], OF_HOSTS].concat()
            }
            Policy::PathPrefix => vec!["B", "/B", "/.B", "/p/..B", "/..B", "/pB", "B/../p", "B/p"],
            Policy::QueryParameter => vec!["K=B", "K=A&K=B", "K=B&K=A", "K=A&kK=B", "k=vK=B", "K[]=B"],
        };
        let ordinary = self.ordinary();
        let allowed = ordinary.split_once('=').map_or(&self.allow[0][..], |(_, value)| value);
        let fill = |c: char| match c {
            'A' => allowed.to_owned(),
            'B' => forbidden.to_owned(),
            'K' => self.parameter.clone(),
            c => c.into(),
        };
        let filled = templates.iter().map(|template| template.chars().map(fill).collect::<String>());
        // A check may want https, and then the plain http of a shape would be all that it sees.
        filled.flat_map(|text| [text.replacen("http:", "https:", 1), text]).map(String::into_bytes).collect()
    }
}
