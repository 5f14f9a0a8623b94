//! Finds the size at which a pattern is slow, and takes its CPU time there and at two smaller ones.

use std::time::Duration;

use super::curve::{Growth, Point, STEEPEST_POLYNOMIAL, exponent};
use super::pattern::Pattern;
use crate::model::{Case, Op};
use crate::parsers::worker::Stopwatch;

/// What costs less at the greatest length is no finding.
const SLOW: Duration = Duration::from_millis(80);
pub(super) const TOO_SLOW: Duration = Duration::from_millis(500);
/// The size is known to be bearable by then, so this only has to outlast a busy machine.
const PATIENCE: Duration = Duration::from_secs(10);

/// The growth, if two new processes show it alike.
pub(crate) fn confirm(
    stopwatch: &mut Stopwatch,
    op: Op,
    pattern: &Pattern,
) -> Result<Option<Growth>, String> {
    let Some(first) = measure(stopwatch, op, pattern)? else { return Ok(None) };
    let counts = [0, 1, 2].map(|place| first.points[place].repeats);
    let second = points(stopwatch, op, pattern, counts)?.and_then(|points| Growth::of(pattern, points));
    Ok(second.filter(|second| second.is_exponential() == first.is_exponential()))
}

pub(super) fn measure(
    stopwatch: &mut Stopwatch,
    op: Op,
    pattern: &Pattern,
) -> Result<Option<Growth>, String> {
    let Some(count) = slow_count(stopwatch, op, pattern)? else { return Ok(None) };
    if count < 8 {
        // No growth can be seen in so few. The stopwatch notes it if this is a hang.
        return stopwatch.by_clock(&pattern.case(op, count), PATIENCE / 2).map(|_| None);
    }
    // An exponential cost is too small to measure at a quarter of its size.
    if count <= 256 {
        let close = points(stopwatch, op, pattern, [count - count / 4, count - count / 8, count])?;
        if let Some(close) = close.filter(|close| exponent(close[0], close[2]) >= STEEPEST_POLYNOMIAL) {
            return Ok(Growth::of(pattern, close));
        }
    }
    Ok(points(stopwatch, op, pattern, [count / 4, count / 2, count])?
        .and_then(|points| Growth::of(pattern, points)))
}

/// Raises the count by half until an input is slow, and bisects if it is then too slow.
fn slow_count(stopwatch: &mut Stopwatch, op: Op, pattern: &Pattern) -> Result<Option<usize>, String> {
    let most = pattern.count_in(Case::MAX_LENGTH - pattern.case(op, 0).len().min(Case::MAX_LENGTH));
    let (mut quick, mut too_slow, mut count) = (0, None, 6);
    loop {
        match stopwatch.by_clock(&pattern.case(op, count), TOO_SLOW)? {
            Some(time) if time >= SLOW => return Ok(Some(count)),
            Some(_) => quick = count,
            None => too_slow = Some(count),
        }
        count = match too_slow {
            Some(too_slow) if too_slow - quick <= 1 + quick / 32 => return Ok(Some(too_slow)),
            Some(too_slow) => quick.midpoint(too_slow),
            None if count >= most => return Ok(None),
            None => most.min(count + count / 2),
        };
    }
}

/// `None` if the last is not slow after all, as when the machine was busy.
fn points(
    stopwatch: &mut Stopwatch,
    op: Op,
    pattern: &Pattern,
    counts: [usize; 3],
) -> Result<Option<[Point; 3]>, String> {
    stopwatch.restart();
    // This gives a compiler at run time its turn.
    stopwatch.by_clock(&pattern.case(op, counts[0] - 1), PATIENCE)?;
    let mut points = Vec::new();
    for repeats in counts {
        let case = pattern.case(op, repeats);
        let Some(time) = stopwatch.by_cpu(&case, PATIENCE)? else { return Ok(None) };
        points.push(Point { bytes: case.input.len(), microseconds: time.as_micros() as u64, repeats });
    }
    Ok(points
        .try_into()
        .ok()
        .filter(|points: &[Point; 3]| u128::from(points[2].microseconds) >= SLOW.as_micros() / 4))
}
