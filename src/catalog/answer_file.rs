//! The file of one parser's recorded answers: a line that names the format, then one line of JSON for each answer.
//!
//! The lines are sorted and stand alone, so a diff shows what changed, and git can merge two people's files by
//! keeping the lines of both.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::model::Folder;
use crate::model::files::{self, Durability};
use crate::model::json::json_line;
use crate::triage::answers::Answer;
use crate::triage::file_safe;

const FORMAT: u64 = 1;
const LARGEST_FILE: usize = 16 << 20;
const GIT_ATTRIBUTES: &[u8] = b"*.jsonl merge=union\n";

#[derive(Serialize, Deserialize)]
struct Header {
    format: u64,
    parser: String,
}

pub(crate) struct AnswerFile {
    pub parser: String,
    pub answers: Vec<Answer>,
}

pub(crate) fn path(folder: &Folder, parser: &str) -> PathBuf {
    folder.answers().join(format!("{}.jsonl", file_safe(parser)))
}

pub(crate) fn paths(folder: &Folder) -> io::Result<Vec<PathBuf>> {
    let mut paths = files::entries(&folder.answers())?;
    paths.retain(|path| path.extension().is_some_and(|end| end == "jsonl"));
    Ok(paths)
}

impl AnswerFile {
    /// `None` if there is no such file. The error names the file and the line.
    pub(crate) fn read(path: &Path) -> io::Result<Option<Self>> {
        let bytes = match files::read_regular(path, LARGEST_FILE) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            bytes => bytes.map_err(|error| files::naming("read", path, &error))?,
        };
        // This goes by the byte order mark, if there is one.
        let file = Self::parse(&encoding_rs::UTF_8.decode(&bytes).0);
        file.map(Some).map_err(|problem| files::naming("read", path, &io::Error::other(problem)))
    }

    fn parse(text: &str) -> Result<Self, String> {
        let (mut parser, mut answers) = (None, Vec::new());
        for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()) {
            // After a merge, the first line may be there twice.
            if let Ok(Header { format, parser: name }) = serde_json::from_str(line) {
                if format > FORMAT {
                    return Err(format!(
                        "it has format {format}, and this urldiff reads up to {FORMAT}; upgrade urldiff"
                    ));
                }
                parser = Some(name);
            } else if line.starts_with("<<<<<<<") {
                return Err(format!(
                    "a merge conflict starts at line {number}; keep the lines of both sides"
                ));
            } else {
                match serde_json::from_str::<Answer>(line) {
                    Ok(answer) if answer.is_sound() => answers.push(answer),
                    Ok(_) => return Err(format!("line {number} is not an answer to its operation")),
                    Err(error) => {
                        return Err(format!(
                            "line {number}: {}",
                            error.to_string().replace(" at line 1", " at")
                        ));
                    }
                }
            }
        }
        answers.sort();
        answers.dedup();
        match parser {
            None => Err("it lacks the line that names its format and its parser".to_owned()),
            Some(_) if answers.is_empty() => Err("it has no answer".to_owned()),
            Some(parser) => Ok(Self { parser, answers }),
        }
    }

    /// The caller holds the folder's lock. A file that is right already is left alone.
    pub(crate) fn write(&self, folder: &Folder) -> io::Result<()> {
        let header = json_line(&Header { format: FORMAT, parser: self.parser.clone() });
        let text =
            [header].into_iter().chain(self.answers.iter().map(json_line)).collect::<Vec<_>>().join("\n")
                + "\n";
        files::create_folder(&folder.answers())?;
        let (path, attributes) = (path(folder, &self.parser), folder.answers().join(".gitattributes"));
        if !attributes.exists() {
            files::write_whole(&attributes, GIT_ATTRIBUTES, Durability::Cached)?;
        }
        if std::fs::read(&path).is_ok_and(|stored| stored == text.as_bytes()) {
            return Ok(());
        }
        files::write_whole(&path, text.as_bytes(), Durability::Synced)
    }

    /// Adds its answers to a folder. Where that has another answer to the same input, the folder's own stays. Gives the
    /// number of those.
    pub(crate) fn merge_into(mut self, folder: &Folder) -> io::Result<usize> {
        let _lock = folder.lock()?;
        let ours = Self::read(&path(folder, &self.parser))?.map(|file| file.answers).unwrap_or_default();
        let answered: HashSet<_> = ours.iter().map(Answer::case).collect();
        self.answers.retain(|answer| ours.binary_search(answer).is_err());
        let overruled = self.answers.extract_if(.., |answer| answered.contains(&answer.case())).count();
        self.answers.extend(ours);
        self.answers.sort();
        self.write(folder).map(|()| overruled)
    }
}
