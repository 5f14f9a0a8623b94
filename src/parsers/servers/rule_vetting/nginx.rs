//! From a whole `nginx.conf`, a site's file or the inside of a `server` block, to one server that forwards to our backend.

use std::collections::BTreeSet;

use super::nginx_directives::{Fate, SEEMING, fate, with_seeming_variables};
use super::nginx_syntax::{Directive, parse};
use super::vetted::{LINE_MARK, ONE_APPLICATION, Refusal, Vetted};

const FORWARD: &str = "proxy_pass http://backend;\n";

struct Writer {
    vetted: Vetted,
    /// Added to every location, if the rules do not say what is forwarded.
    forward: &'static str,
    upstreams: BTreeSet<String>,
}

/// `site` chooses among several servers.
pub(in crate::parsers::servers) fn vetted(text: &str, site: &str) -> Result<Vetted, Vec<Refusal>> {
    let tree = parse(text).map_err(|refusal| vec![refusal])?;
    let outside =
        tree.iter().flat_map(|it| if it.name() == "http" { it.children() } else { std::slice::from_ref(it) });
    let (servers, outside): (Vec<_>, Vec<_>) =
        outside.partition(|it| it.name() == "server" && it.block.is_some());
    let forward = if tree.iter().any(forwards) { "" } else { FORWARD };
    let mut writer = Writer { vetted: Vetted::default(), forward, upstreams: BTreeSet::new() };
    let (beside, inside): (Vec<_>, Vec<_>) = match writer.choose(&servers, site) {
        Some(server) => (outside, server.children().iter().collect()),
        None => outside.into_iter().partition(|it| it.name() == "map"),
    };
    let names: Vec<&str> = server_names(inside.iter().copied()).collect();
    let is_plain = |name: &&&str| {
        name.contains('.')
            && !name.starts_with('.')
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-".contains(&byte))
    };
    writer.vetted.host =
        names.iter().find(|name| **name == site).or(names.iter().find(is_plain)).map(|&name| name.to_owned());
    let seeming = SEEMING.map(|(name, value)| format!("map $pid $seeming_{name} {{ default {value}; }}\n"));
    writer.vetted.beside = seeming.concat() + &writer.all(beside.into_iter());
    writer.vetted.rules = writer.all(inside.iter().copied());
    let is_root = |it: &&Directive| it.words == ["location", "/"] || it.words == ["location", "^~", "/"];
    if !forward.is_empty() && !inside.iter().any(is_root) {
        writer.vetted.rules += &format!("location / {{ {forward} }}\n");
    }
    if !forward.is_empty() && !servers.is_empty() {
        writer
            .vetted
            .note("There is no `proxy_pass`, so every location is taken to forward what it does not deny.");
    }
    if writer.upstreams.len() > 1 {
        writer.vetted.note(ONE_APPLICATION);
    }
    writer.vetted.finished()
}

fn forwards(directive: &Directive) -> bool {
    directive.has(&|it| it.name().ends_with("_pass"))
}

fn server_names<'a>(inside: impl Iterator<Item = &'a Directive>) -> impl Iterator<Item = &'a str> {
    inside.filter(|it| it.name() == "server_name").flat_map(|it| &it.words[1..]).map(String::as_str)
}

impl Writer {
    /// A server that forwards nothing, such as one that redirects to https, is dropped.
    fn choose<'a>(&mut self, servers: &[&'a Directive], site: &str) -> Option<&'a Directive> {
        let can_forward = |server: &&Directive| {
            if self.forward.is_empty() { forwards(server) } else { server.has(&|it| it.name() == "location") }
        };
        let mut candidates: Vec<&Directive> = servers.iter().copied().filter(can_forward).collect();
        let is_site = |server: &&Directive| server_names(server.children().iter()).any(|name| name == site);
        if candidates.iter().any(is_site) && !candidates.iter().all(is_site) {
            candidates.retain(is_site);
            self.vetted.note(&format!("Only the server named {site} is audited."));
        }
        let chosen = *candidates.first().or(servers.first())?;
        for &server in servers.iter().filter(|server| !std::ptr::eq(**server, chosen)) {
            if candidates.iter().any(|other| std::ptr::eq(*other, server)) {
                let problem = format!(
                    "this server forwards, as does that of line {}; keep one, or choose it with --base https://NAME/",
                    chosen.line
                );
                self.vetted.refusals.push((server.line, problem));
                // For its own refusals.
                self.all(server.children().iter());
            } else if let Some(include) = server.children().iter().find(|it| {
                !forwards(server) && it.has(&|it| it.name() == "include" && fate(&it.words).is_err())
            }) {
                // It may forward after all.
                self.one(include);
            } else {
                self.vetted.dropped.push((server.line, "server".to_owned()));
            }
        }
        Some(chosen)
    }

    fn all<'a>(&mut self, directives: impl Iterator<Item = &'a Directive>) -> String {
        directives.filter_map(|directive| self.one(directive)).collect()
    }

    fn one(&mut self, directive: &Directive) -> Option<String> {
        if directive.name() == "map" {
            return self.map(directive);
        }
        if let [name, url] = &directive.words[..]
            && name == "proxy_pass"
        {
            self.upstreams.extend(url.split('/').nth(2).map(str::to_owned));
        }
        let kept = match fate(&directive.words) {
            Ok(Fate::Dropped) => {
                self.vetted.dropped.push((directive.line, directive.name().to_owned()));
                return None;
            }
            Ok(Fate::Kept(words, note)) => {
                note.inspect(|note| self.vetted.note(note));
                words
            }
            Err(problem) => {
                self.vetted.refusals.push((directive.line, problem));
                if directive.name() != "if" {
                    return None;
                }
                Vec::new()
            }
        };
        let forward = if directive.name() == "location" { self.forward } else { "" };
        let block = directive.block.as_ref().map(|block| self.all(block.iter()) + forward);
        Some(written(directive.line, &kept, block))
    }

    /// Its lines are keys and values, and no directives.
    fn map(&mut self, map: &Directive) -> Option<String> {
        let mut lines = Vec::new();
        for directive in [map].into_iter().chain(map.children()) {
            let words: Vec<&str> = directive.words.iter().map(String::as_str).collect();
            let words = if words[0] == "include" {
                Err("`include` names a file, which is never read".to_owned())
            } else {
                with_seeming_variables(&words)
            };
            lines.push((
                directive.line,
                words.map_err(|problem| self.vetted.refusals.push((directive.line, problem))).ok()?,
            ));
        }
        let block = lines[1..].iter().map(|(line, words)| written(*line, words, None)).collect();
        Some(written(map.line, &lines[0].1, Some(block)))
    }
}

/// Each word is in quotes, so that nginx cannot split it otherwise.
fn written(line: usize, words: &[String], block: Option<String>) -> String {
    let words: String = words.iter().map(|word| format!("\"{word}\" ")).collect();
    match block {
        Some(block) => format!("{words}{{{LINE_MARK}{line}\n{block}}}\n"),
        None => format!("{words};{LINE_MARK}{line}\n"),
    }
}
