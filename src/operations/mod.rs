//! One file an operation: what each reference answers to it, and how its inputs are made.

pub(crate) mod generator;
pub(crate) mod inspect;
mod normalize;
mod operation;
mod parse;
mod percent;
pub(crate) mod plain_decoding;
pub(crate) mod plain_split;
mod query;
pub(crate) mod relative;
mod request_target;
mod resolve;
mod roundtrip;
pub(crate) mod set;

use operation::Operation;

use crate::model::Op;

pub(crate) fn of(op: Op) -> &'static Operation {
    match op {
        Op::Parse => &parse::OPERATION,
        Op::Resolve => &resolve::OPERATION,
        Op::Roundtrip => &roundtrip::OPERATION,
        Op::Normalize => &normalize::OPERATION,
        Op::Target => &request_target::OPERATION,
        Op::Query => &query::OPERATION,
        Op::Percent => &percent::OPERATION,
        Op::Set => &set::OPERATION,
        Op::Relative => &relative::OPERATION,
        Op::Inspect => &inspect::OPERATION,
    }
}
