//! Which interpreter or compiler a bundled worker gets.

use std::collections::BTreeMap;
use std::env;
use std::path::PathBuf;

use crate::model::named_enum;

named_enum! {
    /// A program that runs or builds workers.
    pub(crate) enum Runtime("runtime") {
        /// The interpreter.
        Python = "python",
        /// The interpreter.
        Node = "node",
        /// The `go` command.
        Go = "go",
        /// The `java` command. `javac` must be beside it.
        Java = "java",
        /// The interpreter.
        Php = "php",
        /// The interpreter.
        Ruby = "ruby",
        /// The C++ compiler.
        Cxx = "c++",
    }
}

/// The programs that the user has named.
pub(crate) type Runtimes = BTreeMap<Runtime, PathBuf>;

impl Runtime {
    /// The user's choice, else the one of the active environment, else the one on the PATH.
    pub(super) fn program(self, chosen: &Runtimes) -> PathBuf {
        let inside = |variable, program| {
            Some(PathBuf::from(env::var_os(variable).filter(|path| !path.is_empty())?).join(program))
        };
        chosen.get(&self).cloned().unwrap_or_else(|| match self {
            Self::Python => inside("VIRTUAL_ENV", "bin/python").unwrap_or_else(|| "python3".into()),
            _ => self.name().into(),
        })
    }
}
