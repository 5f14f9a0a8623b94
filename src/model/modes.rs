//! A parser with several APIs or settings takes part once for each: `url+quirks` is a mode of `url`.

/// `url@2.5.2` for `url+quirks@2.5.2`. Any other name stays as it is.
pub(crate) fn main_of(name: &str) -> String {
    let (own, rest) = name.split_at(name.find(['@', ':', '.']).unwrap_or(name.len()));
    [own.split('+').next().unwrap_or(own), rest].concat()
}
