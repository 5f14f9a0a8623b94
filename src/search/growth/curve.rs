//! What CPU times at a few sizes say about how a cost grows.

use serde::{Deserialize, Serialize};

use super::pattern::Pattern;

/// Caches and collectors can make linear work look like 1.4.
const LEAST_ORDER: f64 = 1.65;
const LEAST_FOR_A_STEP: f64 = 1.4;
/// No polynomial that code has by accident is as steep.
pub(super) const STEEPEST_POLYNOMIAL: f64 = 6.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Growth {
    #[serde(flatten)]
    pub pattern: Pattern,
    /// `quadratic`, `cubic`, `polynomial` or `exponential`.
    pub order: String,
    /// The length at which one input costs a second, on the machine that measured it.
    pub one_second_at: usize,
    pub points: Vec<Point>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Point {
    pub bytes: usize,
    pub microseconds: u64,
    pub repeats: usize,
}

/// The exponent of the power that leads from one point to the other.
pub(super) fn exponent(from: Point, to: Point) -> f64 {
    (to.microseconds as f64 / from.microseconds.max(1) as f64).ln()
        / (to.repeats as f64 / from.repeats as f64).ln()
}

impl Growth {
    /// `None` unless each step is steeper than a line.
    pub(super) fn of(pattern: &Pattern, points @ [first, middle, last]: [Point; 3]) -> Option<Self> {
        let whole = exponent(first, last);
        if !(whole >= LEAST_ORDER
            && exponent(first, middle) >= LEAST_FOR_A_STEP
            && exponent(middle, last) >= LEAST_FOR_A_STEP)
        {
            return None;
        }
        let to_a_second = 1e6 / last.microseconds as f64;
        let (order, bytes) = if whole >= STEEPEST_POLYNOMIAL {
            let rate = (last.microseconds as f64 / first.microseconds.max(1) as f64).ln()
                / (last.bytes - first.bytes) as f64;
            ("exponential", last.bytes as f64 + to_a_second.ln() / rate)
        } else {
            let order = if whole < 2.5 {
                "quadratic"
            } else if whole < 3.5 {
                "cubic"
            } else {
                "polynomial"
            };
            (order, last.bytes as f64 * to_a_second.powf(1.0 / whole))
        };
        Some(Self {
            pattern: pattern.clone(),
            order: order.to_owned(),
            one_second_at: bytes as usize,
            points: points.into(),
        })
    }

    pub(crate) fn is_exponential(&self) -> bool {
        self.order == "exponential"
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn growth(repeats: [usize; 3], mut cost: impl FnMut(f64) -> f64) -> Option<(String, usize)> {
        let points = repeats.map(|repeats| Point {
            bytes: repeats,
            microseconds: cost(repeats as f64) as u64,
            repeats,
        });
        Growth::of(&Pattern::new(b"", b"a", b"", false), points).map(|it| (it.order, it.one_second_at))
    }

    #[test]
    fn the_order_and_the_size_of_a_second_follow_from_the_points() {
        let near = |found: Option<(String, usize)>, order: &str, size: usize| {
            found.is_some_and(|it| it.0 == order && it.1.abs_diff(size) <= 1)
        };
        assert!(near(growth([100, 200, 400], |n| n * n), "quadratic", 1000));
        assert!(near(growth([10, 20, 40], |n| n * n * n), "cubic", 100));
        assert!(near(growth([12, 14, 16], f64::exp2), "exponential", 20));
        assert_eq!(
            growth([100, 200, 400], |n| if n > 300.0 { 1e5 } else { n }),
            None,
            "a cliff is no growth"
        );
    }

    proptest! {
        #![proptest_config(crate::test_support::seeded(256))]

        #[test]
        fn linear_work_is_never_accused(noise in [0.75..1.25_f64, 0.75..1.25, 0.75..1.25], fixed in 0.0..1e4) {
            let mut noise = noise.into_iter();
            prop_assert_eq!(growth([10_000, 20_000, 40_000], |n| fixed + n * n.ln() * noise.next().unwrap()), None);
        }
    }
}
