//! The ids that earlier releases gave to a finding. What was accepted under one of them stays accepted.

use crate::triage::Finding;

/// Two kinds of id have been split, and each part answers to the whole.
pub(super) fn earlier_id(finding: &Finding) -> Option<String> {
    let (start, name) = finding.id.rsplit_once('.')?;
    if name.starts_with("accepts-invalid-") || name == "relative-base-accepted" {
        return Some(format!("{start}.accepts-invalid"));
    }
    // An exception was named for its type alone. The effect has its message, which starts with `Type@place`.
    let (kind, _) = finding.effect.text.split_once(" panics (")?.1.split_once('@')?;
    let earlier = format!("unexplained-panic-{}", kind.to_ascii_lowercase().replace("::", "-"));
    name.starts_with(&format!("{earlier}-")).then(|| format!("{start}.{earlier}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_split_id_leads_back_to_the_whole() {
        for (id, text, earlier) in [
            ("parse.path.mine.accepts-invalid-pchar", "", Some("parse.path.mine.accepts-invalid")),
            ("resolve.scheme.mine.relative-base-accepted", "", Some("resolve.scheme.mine.accepts-invalid")),
            (
                "parse.crash.a.unexplained-panic-keyerror-b-py-f",
                "a panics (KeyError@b.py:f: 1)",
                Some("parse.crash.a.unexplained-panic-keyerror"),
            ),
            ("parse.crash.a.unexplained-panic-b-rs-1", "a panics (b.rs:1: u@h)", None),
            ("parse.host.ipv4-number", "", None),
        ] {
            let mut finding = crate::catalog::built_in().next().unwrap().finding.clone();
            (finding.id, finding.effect.text) = (id.into(), text.into());
            assert_eq!(earlier_id(&finding).as_deref(), earlier);
        }
    }
}
