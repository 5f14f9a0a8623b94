//! A short program in a worker's own language that prints its reading of a witness.

use crate::model::{Op, runs};
use crate::parsers::launch::function::Function;
use crate::parsers::launch::{Runtime, bundled_workers};
use crate::triage::Finding;

/// For each bundled worker: what it imports, and for each operation the code that prints its reading of `text` and `base`.
/// A line `== WORKER` or `-- OPERATION` starts each part.
const CALLS: &str = include_str!("worker_snippets.txt");

/// The name of the language, and the program. `function` is the parser at fault, if that is one.
pub(super) fn program(finding: &Finding, function: Option<&Function>) -> Option<(&'static str, String)> {
    let (runtime, imports, call) = match function {
        Some(function) => of_function(function),
        None => of_bundled(&finding.actual.parser, finding.op.primitive())?,
    };
    let texts = [("base", finding.witness.base.as_ref()), ("text", Some(&finding.witness.input))];
    let mut body = String::new();
    for (name, bytes) in texts.into_iter().filter_map(|(name, bytes)| Some((name, bytes?))) {
        body += &binding(runtime, name, &expression(runtime, std::str::from_utf8(&bytes.0).ok()?));
    }
    body += &call;
    let indented = |indent: &str| body.lines().map(|line| format!("{indent}{line}\n")).collect::<String>();
    Some(match runtime {
        Runtime::Python => ("python", format!("{imports}\n{body}")),
        Runtime::Node => ("js", format!("{imports}\n{body}")),
        Runtime::Ruby => ("ruby", format!("{imports}\n{body}")),
        Runtime::Php => ("php", format!("<?php\n{imports}\n{body}")),
        Runtime::Go => {
            let strings = if body.contains("strings.Repeat(") { "import \"strings\"\n" } else { "" };
            ("go", format!("package main\n\n{imports}{strings}\nfunc main() {{\n{}}}\n", indented("\t")))
        }
        Runtime::Java => {
            let main = "public static void main(String[] arguments) throws Exception";
            ("java", format!("{imports}\nclass Main {{\n  {main} {{\n{}  }}\n}}\n", indented("    ")))
        }
        Runtime::Cxx => {
            let repeat = "std::string repeat(std::string unit, int count) {\n  std::string all;\n  while (count--) all += unit;\n  return all;\n}\n\n";
            let repeat = if body.contains("repeat(") { repeat } else { "" };
            let start =
                format!("{imports}#include <iostream>\n#include <string>\nusing namespace std::literals;\n");
            ("cpp", format!("{start}\n{repeat}int main() {{\n{}}}\n", indented("  ")))
        }
    })
}

fn of_bundled(name: &str, op: Op) -> Option<(Runtime, String, String)> {
    let section = CALLS
        .strip_prefix("== ")?
        .split("\n== ")
        .find_map(|section| section.strip_prefix(name)?.strip_prefix('\n'))?;
    let imports = section.split("-- ").next()?;
    let call =
        section.split("-- ").skip(1).find_map(|part| part.strip_prefix(op.name())?.strip_prefix('\n'))?;
    Some((bundled_workers::named(name)?.runtime, imports.to_owned(), call.trim_end().to_owned() + "\n"))
}

/// The names are data, so they stand in strings.
fn of_function(&Function { runtime, ref module, ref name }: &Function) -> (Runtime, String, String) {
    let quoted = |text: &str| literal(runtime, text);
    let relative = if module.starts_with(['.', '/']) { module.clone() } else { format!("./{module}") };
    let (imports, call) = match runtime {
        Runtime::Python => {
            let path = std::path::Path::new(module);
            let (folder, module) = match module.ends_with(".py") {
                true => {
                    (path.parent().and_then(|it| it.to_str()), path.file_stem().and_then(|it| it.to_str()))
                }
                false => (None, Some(&module[..])),
            };
            let [folder, module, name] =
                [folder, module, Some(name)].map(|text| quoted(text.unwrap_or_default()));
            let imports = format!(
                "import importlib, operator, sys\n\nsys.path.insert(0, {folder})\nparse = operator.attrgetter({name})(importlib.import_module({module}))\n"
            );
            (imports, "print(parse(text))\n".to_owned())
        }
        Runtime::Node => {
            let is_file = std::path::Path::new(module).extension().is_some();
            // `import` takes a URL.
            let file = relative.replace('%', "%25").replace('#', "%23").replace('?', "%3F");
            let [module, name] = [if is_file { &file } else { module }, name].map(|text| quoted(text));
            (
                String::new(),
                format!(
                    "import({module}).then(async (it) => console.log(await (it[{name}] ? it : it.default)[{name}](text)));\n"
                ),
            )
        }
        Runtime::Php => (
            format!("require {};\n", quoted(&relative)),
            format!("var_dump(call_user_func({}, $text));\n", quoted(name)),
        ),
        _ => {
            let (owner, method) = name.rsplit_once('.').unwrap_or(("", name));
            let owner = if owner.is_empty() {
                String::new()
            } else {
                format!("Object.const_get({}).", quoted(owner))
            };
            (format!("load {}\n", quoted(&relative)), format!("p {owner}send({}, text)\n", quoted(method)))
        }
    };
    (runtime, imports, call)
}

fn binding(runtime: Runtime, name: &str, value: &str) -> String {
    match runtime {
        Runtime::Python | Runtime::Ruby => format!("{name} = {value}\n"),
        Runtime::Node => format!("const {name} = {value};\n"),
        Runtime::Php => format!("${name} = {value};\n"),
        Runtime::Go => format!("{name} := {value}\n"),
        Runtime::Java => format!("String {name} = {value};\n"),
        Runtime::Cxx => format!("std::string {name} = {value};\n"),
    }
}

/// A run is repeated, not spelled out.
fn expression(runtime: Runtime, text: &str) -> String {
    let piece = |(unit, count): (&str, usize)| match (literal(runtime, unit), runtime) {
        (unit, _) if count == 1 => unit,
        (unit, Runtime::Python | Runtime::Ruby) => format!("{unit} * {count}"),
        (unit, Runtime::Node | Runtime::Java) => format!("{unit}.repeat({count})"),
        (unit, Runtime::Php) => format!("str_repeat({unit}, {count})"),
        (unit, Runtime::Go) => format!("strings.Repeat({unit}, {count})"),
        (unit, Runtime::Cxx) => format!("repeat({unit}, {count})"),
    };
    let pieces: Vec<String> = runs::split(text).into_iter().map(piece).collect();
    if pieces.is_empty() {
        literal(runtime, "")
    } else {
        pieces.join(if runtime == Runtime::Php { " . " } else { " + " })
    }
}

/// In ASCII, on one line, and with nothing in it that the language or a Markdown fence would act on.
fn literal(runtime: Runtime, text: &str) -> String {
    let escaped = |c: char| match (c, runtime) {
        ('"' | '\\', _) | ('$', Runtime::Php) | ('#', Runtime::Ruby) | ('?', Runtime::Cxx) => {
            format!("\\{c}")
        }
        (' '..='~', _) if c != '`' => c.to_string(),
        (_, Runtime::Node | Runtime::Php | Runtime::Ruby) => c.escape_unicode().to_string(),
        // Java reads `\u000a` as the end of the line.
        (..='\x7F', Runtime::Java) => format!("\\{:03o}", u32::from(c)),
        (_, Runtime::Java) => {
            c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")).collect()
        }
        (_, Runtime::Cxx) => c.to_string().bytes().map(|byte| format!("\\{byte:03o}")).collect(),
        (..='\u{FFFF}', _) => format!("\\u{:04x}", u32::from(c)),
        _ => format!("\\U{:08x}", u32::from(c)),
    };
    format!(
        "\"{}\"{}",
        text.chars().map(escaped).collect::<String>(),
        if runtime == Runtime::Cxx { "s" } else { "" }
    )
}
