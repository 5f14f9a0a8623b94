//! The patterns to try: first each usual part in each component, and then parts of inputs that reach deep into the subject.

use fastrand::Rng;

use super::pattern::Pattern;
use crate::model::{Case, Input, Op, Reading};
use crate::oracle::byte_classes;
use crate::parsers::worker::Worker;
use crate::search::behaviour::hashed;
use crate::search::driver::{Budget, Search};
use crate::search::guide::Guide;
use crate::search::source::{self, Source};
use crate::search::sweep::Share;
use crate::search::words::{self, Word, WordSweep};

#[rustfmt::skip]
const REPEATS: &[&str] = &[
    "a", "@", "/", ".", "a.", ":", "0", "%", "%41", "a/", "../", "/a/..", "\\", " ", "\t", "?", "#", "&", "a=1&", "-", "a-", "[", "[a]", ";", "é",
    "xn--9ca.", "\u{301}",
];
const DISTINCT: &[&str] = &["一", "一.", "a=1&", "a/"];
/// A regex goes back over its choices only when it fails in the end.
const ENDS: &[&str] = &["", "[", "/##", " \0<\n!"];
const MOST_LOSSES: usize = 5;
const MOST_ACCEPTED: usize = 256;

pub(super) struct Candidates {
    /// The next one last.
    directed: Vec<Pattern>,
    parents: Vec<Case>,
    accepted: Vec<Case>,
    rng: Rng,
}

impl Candidates {
    /// A short search, guided by the subject's lines and words, finds the parents.
    pub(super) fn new(worker: &Worker, op: Op, words: &[Word], seed: u64, budget: Budget<'_>) -> Self {
        let own_words = WordSweep::new(op, [words, &words::in_files(&worker.launch.sources)].concat());
        let later = source::seeds(op).collect();
        let mut search = Search::new(Source { own_words, later, ..Source::new(op, Share::WHOLE) }, seed);
        search.guides.extend(worker.tracer().map(|tracer| Guide::new(tracer, op)));
        let mut accepted = Vec::new();
        let mut losses = 0;
        let _ = search.run(budget, |batch, search| {
            let readings = worker
                .skim(&Vec::from_iter(batch.iter().map(|case| case.request(crate::model::Purpose::Search))));
            for (case, reading) in batch.iter().zip(&readings) {
                let features = byte_classes::features(op, &case.input).into_iter().enumerate();
                let behaviours: Vec<u64> =
                    features.map(|kinds| hashed((kinds.0, kinds.1.count_ones(), reading.outcome))).collect();
                search.corpus.offer(case, &behaviours);
                if reading.is_accepted() && accepted.len() < MOST_ACCEPTED {
                    accepted.push(case.clone());
                }
            }
            // Each takes a wait and a new process, and the patterns will meet it again.
            losses += usize::from(readings.len() < batch.len() || readings.iter().any(Reading::is_death));
            if losses > MOST_LOSSES { Err(()) } else { Ok(readings.len()) }
        });
        Self {
            directed: directed(op),
            parents: search.corpus.cases().to_vec(),
            accepted,
            rng: Rng::with_seed(seed),
        }
    }

    /// First each character of these is repeated, with the rest after it and with an end that fails.
    pub(super) fn start_with(&mut self, examples: &[String]) {
        for example in examples {
            for (at, character) in example.char_indices().take(200) {
                let (prefix, rest) = example.as_bytes().split_at(at);
                let (repeat, rest) = rest.split_at(character.len_utf8());
                self.directed
                    .extend([rest, b" \0<\n!"].map(|suffix| Pattern::new(prefix, repeat, suffix, false)));
            }
            self.accepted.push(Case::new(Op::Parse, example.as_str()));
        }
    }

    pub(super) fn directed_left(&self) -> usize {
        self.directed.len()
    }

    pub(super) fn next(&mut self) -> Pattern {
        let rng = &mut self.rng;
        if rng.u8(..3) > 0
            && let Some(pattern) = self.directed.pop()
        {
            return pattern;
        }
        let parents = if rng.bool() && !self.accepted.is_empty() { &self.accepted } else { &self.parents };
        let text =
            rng.choice(parents).map(|parent| String::from_utf8_lossy(&parent.input)).unwrap_or_default();
        let characters: Vec<char> = text.chars().take(200).collect();
        let start = rng.usize(..=characters.len());
        let end = characters.len().min(start + 1 + rng.usize(..3) * rng.usize(..3));
        let [prefix, own, rest] =
            [0..start, start..end, end..characters.len()].map(|range| String::from_iter(&characters[range]));
        let repeat =
            if own.is_empty() || rng.u8(..4) == 0 { REPEATS[rng.usize(..REPEATS.len())] } else { &own };
        let (rest, end) = (if rng.bool() { &rest[..] } else { "" }, ENDS[rng.usize(..ENDS.len())]);
        Pattern::new(prefix.as_bytes(), repeat.as_bytes(), [rest, end].concat().as_bytes(), rng.u8(..8) == 0)
    }
}

pub(super) fn directed(op: Op) -> Vec<Pattern> {
    let starts: &[&str] = match op.input() {
        Input::Url | Input::UrlAndBase => &[
            "https://",
            "https://a.example/",
            "",
            "https://a.example/?",
            "https://a.example/#",
            "https://a.example:",
            "https://[",
            "x:",
        ],
        Input::Setting => &["host=", "pathname=/", "search=", "username="],
        Input::RequestTarget => &["/", "/?"],
        Input::Text => &["", "a", "a="],
    };
    let repeats =
        DISTINCT.iter().map(|repeat| (repeat, true)).chain(REPEATS.iter().map(|repeat| (repeat, false)));
    let mut patterns = Vec::new();
    for (repeat, distinct) in repeats {
        for (start, end) in starts.iter().flat_map(|start| ENDS.iter().map(move |end| (start, end))) {
            patterns.push(Pattern::new(start.as_bytes(), repeat.as_bytes(), end.as_bytes(), distinct));
        }
    }
    patterns.reverse();
    patterns
}
