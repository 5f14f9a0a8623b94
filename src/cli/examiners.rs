//! Examines batches of the user's inputs on all cores, and hands the results on in the order of the batches.

use std::collections::{BTreeMap, VecDeque};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::Scope;

use anyhow::Result;

use super::session;
use crate::model::{Case, Op, Purpose, Request};
use crate::oracle::{Examination, Oracle};

/// To start every parser once more for each core pays only after so many batches.
const ALONE: usize = 16;
/// So many batches wait for each thread, which bounds the memory.
const AHEAD: usize = 8;

/// Starts more oracles with the same parsers.
pub(super) type Copies<'a> = &'a dyn Fn() -> Result<Vec<Oracle>>;

/// Keeps what the taker needs of an examination. It runs on the examining thread, where the rest is cheap to free.
pub(super) type Digest<T> = fn(Examination) -> T;

type Examined<T> = Result<(Vec<Case>, Vec<T>)>;

enum Task<T> {
    Examine(Vec<Case>, Sender<Examined<T>>),
    /// To free another thread's memory takes a lock that it needs.
    Free(Vec<T>),
}

pub(super) struct Examiners<'scope, 'env, T> {
    scope: &'scope Scope<'scope, 'env>,
    oracle: &'env Oracle,
    copies: Copies<'env>,
    purpose: Purpose,
    digest: Digest<T>,
    threads: Vec<Sender<Task<T>>>,
    /// Each with the place of its thread.
    pending: VecDeque<(Option<usize>, Receiver<Examined<T>>)>,
    batches: usize,
}

impl<'scope, 'env, T: Send + 'scope> Examiners<'scope, 'env, T> {
    pub(super) fn new(
        scope: &'scope Scope<'scope, 'env>,
        oracle: &'env Oracle,
        copies: Copies<'env>,
        purpose: Purpose,
        digest: Digest<T>,
    ) -> Self {
        Self {
            scope,
            oracle,
            copies,
            purpose,
            digest,
            threads: Vec::new(),
            pending: VecDeque::new(),
            batches: 0,
        }
    }

    pub(super) fn add(&mut self, batch: Vec<Case>) -> Result<()> {
        if self.batches == ALONE {
            for oracle in (self.copies)()? {
                let ((sender, tasks), purpose, digest) = (mpsc::channel(), self.purpose, self.digest);
                self.scope.spawn(move || {
                    for task in tasks {
                        match task {
                            Task::Examine(batch, reply) => {
                                drop(reply.send(examine(&oracle, batch, purpose, digest)))
                            }
                            Task::Free(examinations) => drop(examinations),
                        }
                    }
                });
                self.threads.push(sender);
            }
        }
        self.batches += 1;
        let (reply, result) = mpsc::channel();
        let thread = self.batches.checked_rem(self.threads.len());
        match thread {
            None => drop(reply.send(examine(self.oracle, batch, self.purpose, self.digest))),
            Some(place) => drop(self.threads[place].send(Task::Examine(batch, reply))),
        }
        self.pending.push_back((thread, result));
        Ok(())
    }

    /// Hands over the oldest batches, as long as the threads have enough to do without them or the input has ended.
    pub(super) fn drain(
        &mut self,
        has_ended: bool,
        mut take: impl FnMut(Case, &T) -> Result<()>,
    ) -> Result<()> {
        while self.pending.len() > if has_ended { 0 } else { AHEAD * self.threads.len() } {
            let (thread, result) = self.pending.pop_front().expect("it was counted");
            let (cases, examinations) = result.recv()??;
            cases
                .into_iter()
                .zip(&examinations)
                .try_for_each(|(case, examination)| take(case, examination))?;
            if let Some(place) = thread {
                drop(self.threads[place].send(Task::Free(examinations)));
            }
        }
        Ok(())
    }
}

/// The oracle takes one operation at a time, and the results go on in the order of the lines.
fn examine<T>(oracle: &Oracle, batch: Vec<Case>, purpose: Purpose, digest: Digest<T>) -> Examined<T> {
    let examine = |&op: &Op| {
        let requests: Vec<Request<'_>> =
            batch.iter().filter(|case| case.op == op).map(|case| case.request(purpose)).collect();
        oracle.examine_all(&requests).into_iter()
    };
    let mut by_op: BTreeMap<Op, _> = Op::ALL.iter().map(|op| (*op, examine(op))).collect();
    session::ensure_answering(oracle)?;
    let next = |case: &Case| by_op.get_mut(&case.op).and_then(Iterator::next).expect("one for each");
    let examinations = batch.iter().map(next).map(digest).collect();
    Ok((batch, examinations))
}
