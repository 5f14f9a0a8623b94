//! The total order of cases.

use crate::model::Case;

/// The plainest bytes, in order. All others follow by their value.
const PLAINEST: &[u8] =
    b"abcdefghijklmnopqrstuvwxyz0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ/:.?#@-_~!$&'()*+,;=[]%\\^|{}`\"<> \t\n\r";

/// Every byte, plainest first.
pub(super) static BY_RANK: [u8; 256] = {
    let mut bytes = [0; 256];
    let mut listed = [false; 256];
    let mut rank = 0;
    while rank < PLAINEST.len() {
        bytes[rank] = PLAINEST[rank];
        listed[PLAINEST[rank] as usize] = true;
        rank += 1;
    }
    // NUL comes after the other controls: it cannot be typed, and some APIs cannot take it.
    let mut next = 1;
    while rank < 256 {
        let byte = if next == 128 {
            0
        } else if next > 128 {
            next - 1
        } else {
            next
        };
        if !listed[byte] {
            bytes[rank] = byte as u8;
            rank += 1;
        }
        next += 1;
    }
    bytes
};

static RANK: [u8; 256] = {
    let mut ranks = [0; 256];
    let mut rank = 0;
    while rank < 256 {
        ranks[BY_RANK[rank] as usize] = rank as u8;
        rank += 1;
    }
    ranks
};

pub(super) fn rank(byte: u8) -> usize {
    RANK[usize::from(byte)].into()
}

pub(crate) fn is_simpler(a: &Case, b: &Case) -> bool {
    fn ranks(case: &Case) -> impl Iterator<Item = usize> {
        case.base.iter().chain(&case.input).map(|&byte| rank(byte))
    }
    (a.len(), a.base.len()).cmp(&(b.len(), b.base.len())).then_with(|| ranks(a).cmp(ranks(b))).is_lt()
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_byte_has_a_rank_of_its_own() {
        assert!((0..=255).all(|byte| super::BY_RANK[super::rank(byte)] == byte));
    }
}
