//! Added to the copy of the crate that holds all mutants. `MUTANT` numbers the one that acts, and the file
//! `REACHED` gets the number of each place that is run.

use std::io::Write;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

static ACTING: LazyLock<usize> =
    LazyLock::new(|| std::env::var("MUTANT").map_or(usize::MAX, |number| number.parse().unwrap()));
static REACHED: [AtomicBool; 1 << 14] = [const { AtomicBool::new(false) }; 1 << 14];

pub(crate) fn acting(place: usize) -> usize {
    if !REACHED[place].load(Relaxed) {
        REACHED[place].store(true, Relaxed);
        if let Ok(path) = std::env::var("REACHED") {
            let mut file = std::fs::File::options().append(true).open(path).unwrap();
            file.write_all(format!("{place}\n").as_bytes()).unwrap();
        }
    }
    *ACTING
}
