//! Gives a plain `cargo fuzz run` the flags of libFuzzer that the search needs.

use std::env;

use crate::search::long_inputs::LONGEST;

/// libFuzzer's entropic schedule is slower here, and finds less. Its own limit on length would cut the long inputs.
pub(crate) fn all() -> [String; 2] {
    ["-entropic=0".to_owned(), format!("-max_len={LONGEST}")]
}

/// libfuzzer-sys does not hand on its command line for a change, so the process starts again. A flag that the user has
/// given stays. If the new start fails, the search goes on without them.
pub(super) fn ensure() {
    let given: Vec<_> = env::args_os().skip(1).collect();
    let is_given = |flag: &String| {
        let name = flag.split_inclusive('=').next().unwrap_or_default();
        given.iter().any(|word| word.as_encoded_bytes().starts_with(name.as_bytes()))
    };
    let missing: Vec<String> = all().into_iter().filter(|flag| !is_given(flag)).collect();
    #[cfg(unix)]
    if let (false, Ok(program)) = (missing.is_empty(), env::current_exe()) {
        let _ = std::os::unix::process::CommandExt::exec(
            std::process::Command::new(program).args(missing).args(given),
        );
    }
}
