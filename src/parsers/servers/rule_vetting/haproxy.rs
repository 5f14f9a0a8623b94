//! From a whole `haproxy.cfg`, or the lines of a frontend, to one frontend whose backends all lead to ours.

use super::haproxy_rules::{Context, written};
use super::haproxy_sections::{Section, parse};
use super::vetted::{LINE_MARK, ONE_APPLICATION, Refusal, Vetted};

const SERVERS: &[&str] = &["server", "server-template"];
const SWITCHES: &[&str] = &["default_backend", "use_backend"];

struct Writer<'a> {
    vetted: Vetted,
    context: Context<'a>,
    /// The names of the backends that the frontend uses. Each is written as its place here.
    backends: Vec<String>,
}

/// `forward` has the lines that make a backend lead to ours.
pub(in crate::parsers::servers) fn vetted(text: &str, forward: &str) -> Result<Vetted, Vec<Refusal>> {
    let (mut vetted, lowercase) = (Vetted::default(), text.to_ascii_lowercase());
    let sections = parse(text, &mut vetted.refusals);
    let frontends = frontends(&sections);
    let frontend = frontends[0];
    let has_tls = frontend.with(&["bind"]).any(|bind| bind.words.iter().any(|word| word == "ssl"))
        || frontend.with(&["bind"]).count() == 0;
    let mut writer =
        Writer { vetted, context: Context { has_tls, text: &lowercase, note: None }, backends: Vec::new() };
    for other in &frontends[1..] {
        let problem = format!("this frontend forwards, as does that of line {}; keep one", frontend.line);
        writer.vetted.refusals.push((other.line, problem));
        // For its own refusals.
        writer.lines(other);
    }
    let defaults = sections.iter().rfind(|it| it.kind == "defaults" && it.line < frontend.line);
    if let Some(defaults) = defaults {
        let is_http = |section: &Section| section.with(&["mode"]).any(|line| line.words == ["mode", "http"]);
        if !is_http(defaults) && frontend.with(&["mode"]).count() == 0 {
            writer
                .vetted
                .refusals
                .push((frontend.line, "it lacks `mode http`, so it reads no target".to_owned()));
        }
        writer.vetted.rules = writer.lines(defaults);
    }
    let rules = writer.lines(frontend);
    writer.vetted.rules += &rules;
    // A frontend that names no backend forwards all that it does not deny, and a `listen` is its own backend.
    if writer.backends.is_empty()
        || frontend.with(SERVERS).count() > 0 && frontend.with(&["default_backend"]).count() == 0
    {
        writer.vetted.rules += "default_backend own\n";
        writer.vetted.beside += &format!("backend own\n{forward}");
    }
    let (names, mut forwarding) = (writer.backends.clone(), 0);
    let is_used = |section: &Section| {
        ["backend", "listen"].contains(&&section.kind[..]) && names.contains(&section.name)
    };
    for (place, name) in names.iter().enumerate() {
        let section = sections.iter().find(|section| is_used(section) && section.name == *name);
        let rules = section.map(|section| writer.lines(section)).unwrap_or_default();
        let forwards = section.is_none_or(|section| section.with(SERVERS).count() > 0);
        forwarding += usize::from(forwards);
        writer.vetted.beside += &format!("backend b{place}\n{rules}{}", if forwards { forward } else { "" });
    }
    for section in &sections {
        let is_read =
            is_used(section) || frontends.iter().chain(&defaults).any(|it| std::ptr::eq(*it, section));
        match &section.kind[..] {
            _ if is_read => {}
            "" => writer.vetted.refusals.extend(
                section.lines.iter().map(|line| (line.number, "it stands before any section".to_owned())),
            ),
            kind => writer
                .vetted
                .dropped
                .push((section.line, format!("{kind} {}", section.name).trim_end().to_owned())),
        }
    }
    writer.context.note.inspect(|note| writer.vetted.note(note));
    if forwarding > 1 {
        writer.vetted.note(ONE_APPLICATION);
    }
    writer.vetted.finished()
}

/// Those that forward, and at least one. So one for statistics, or one that redirects to https, is dropped.
fn frontends(sections: &[Section]) -> Vec<&Section> {
    let is_frontend = |it: &&Section| {
        ["frontend", "listen"].contains(&&it.kind[..]) || it.kind.is_empty() && !it.lines.is_empty()
    };
    let forwards = |it: &&Section| it.with(SWITCHES).chain(it.with(SERVERS)).count() > 0;
    let is_tcp = |it: &&Section| it.with(&["mode"]).any(|line| line.words == ["mode", "tcp"]);
    let all: Vec<&Section> = sections.iter().filter(is_frontend).collect();
    let mut chosen: Vec<&Section> = all.iter().copied().filter(|it| forwards(it) && !is_tcp(it)).collect();
    if chosen.is_empty() {
        // They may get their backend from the defaults.
        chosen = all.iter().copied().filter(|it| it.with(&["stats"]).count() == 0).collect();
    }
    if chosen.is_empty() { vec![all.first().copied().unwrap_or(&sections[0])] } else { chosen }
}

impl Writer<'_> {
    fn lines(&mut self, section: &Section) -> String {
        let mut text = String::new();
        for line in &section.lines {
            // The frontend's own mode counts.
            let is_settled = SERVERS.contains(&&line.words[0][..])
                || section.kind == "defaults" && line.words[0] == "mode" && line.words[1..] != ["tcp"];
            if is_settled {
                continue;
            }
            match self.line(&line.words) {
                Ok(_) if line.words[0] == "mode" => {}
                Ok(rule) if rule.is_empty() => self.vetted.dropped.push((line.number, name_of(&line.words))),
                Ok(rule) => text += &format!("{rule}{LINE_MARK}{}\n", line.number),
                Err(problem) => self.vetted.refusals.push((line.number, problem)),
            }
        }
        text
    }

    fn line(&mut self, words: &[String]) -> Result<String, String> {
        let mut words = self.context.rewritten(words)?;
        if let [switch, name, ..] = &mut words[..]
            && SWITCHES.contains(&&switch[..])
        {
            if name.contains('%') {
                return Err("the name of this backend is computed; write a `use_backend` for each".to_owned());
            }
            if !self.backends.contains(name) {
                self.backends.push(name.clone());
            }
            *name =
                format!("b{}", self.backends.iter().position(|known| known == name).expect("it was added"));
        }
        written(&words)
    }
}

fn name_of(words: &[String]) -> String {
    let count = if ["option", "http-request"].contains(&&words[0][..]) { 2 } else { 1 };
    words[..count.min(words.len())].join(" ")
}
