//! The digits of other scripts, which the number parsers of some languages accept.

use icu_properties::{CodePointMapData, props::GeneralCategory};

/// The ASCII form of a decimal digit of any script. Unicode keeps each script's ten in a row.
pub(crate) fn digit(c: char) -> Option<u8> {
    let is_digit =
        |c: &char| CodePointMapData::<GeneralCategory>::new().get(*c) == GeneralCategory::DecimalNumber;
    let place = ('\0'..=c).rev().take_while(is_digit).count().checked_sub(1)?;
    Some(b'0' + (place % 10) as u8)
}
