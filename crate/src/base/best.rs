//! Choosing among candidates without guessing.

/// The one with the highest score, unless another has the same.
pub fn sole_best<T>(scored: impl Iterator<Item = (T, usize)>) -> Option<T> {
    let (mut best, mut highest) = (None, None);
    for (candidate, score) in scored {
        if Some(score) >= highest {
            best = (highest.replace(score) != Some(score)).then_some(candidate);
        }
    }
    best
}
