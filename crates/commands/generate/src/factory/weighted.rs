//! Random choices in which some candidates are likelier than others.

use fastrand::Rng;

/// `None` if no candidate has any weight.
pub fn choose_weighted<'c, T>(candidates: &'c [T], weight: impl Fn(&T) -> f32, rng: &mut Rng) -> Option<&'c T> {
    let total: f32 = candidates.iter().map(&weight).sum();
    let mut remaining = rng.f32() * total;
    for candidate in candidates {
        remaining -= weight(candidate);
        if remaining < 0.0 {
            return Some(candidate);
        }
    }
    None
}

/// One from a table that is not empty. An entry that stands there twice is twice as likely.
pub fn pick<T: Copy>(table: &[T], rng: &mut Rng) -> T {
    table[rng.usize(..table.len())]
}
