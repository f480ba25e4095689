//! Digests of what may be secret, which can be published.
//!
//! Whoever can tell every change from a digest can also confirm a guess with it. So only 16 of its bits follow from the
//! value alone. The others need a key that is never stored with them, and count where both sides have the same key.
//!
//! ```text
//! 0 | 12 bits that name the key | 34 bits under the key | 1 | 16 bits
//! ```

use std::path::Path;
use std::sync::LazyLock;

use siphasher::sip::SipHasher24;
use xxhash_rust::xxh3::xxh3_128;

use crate::digest::ABSENT;
use crate::state;

/// For machines that share a history.
const KEY_VARIABLE: &str = "FIRSTHAND_HISTORY_KEY";
const PUBLIC_BITS: u32 = 17;
const KEYED_BITS: u32 = 34;
const KEY_NAMES: u64 = (1 << 12) - 1;

static KEY: LazyLock<Option<SipHasher24>> = LazyLock::new(|| key_of_variable().or_else(state::find_key).map(hasher));

/// Gives this user a key, if there is none. Call it before the first [`of`], with the project's root.
pub fn provide_key(root: &Path) {
    if key_of_variable().is_none() && state::find_key().is_none() {
        state::make_key(root);
    }
}

/// From a whole digest. It is never the same for something as for nothing.
pub fn of(whole: u64) -> u64 {
    with_key(KEY.as_ref(), whole)
}

/// Whether two of these digests are of the same value.
pub fn is_same(one: u64, other: u64) -> bool {
    let key_name = |digest: u64| digest >> (PUBLIC_BITS + KEYED_BITS);
    let compared = if key_name(one) == key_name(other) { u64::MAX } else { (1 << PUBLIC_BITS) - 1 };
    one & compared == other & compared
}

fn with_key(key: Option<&SipHasher24>, whole: u64) -> u64 {
    if whole == ABSENT {
        return ABSENT;
    }
    let public = 1 << 16 | whole & 0xffff;
    let Some(key) = key else { return public };
    let key_name = 1 + key.hash(&[]) % KEY_NAMES;
    let keyed = key.hash(&whole.to_le_bytes()) >> (u64::BITS - KEYED_BITS);
    (key_name << KEYED_BITS | keyed) << PUBLIC_BITS | public
}

fn key_of_variable() -> Option<Vec<u8>> {
    std::env::var_os(KEY_VARIABLE).filter(|key| !key.is_empty()).map(std::ffi::OsString::into_encoded_bytes)
}

fn hasher(key: impl AsRef<[u8]>) -> SipHasher24 {
    SipHasher24::new_with_key(&xxh3_128(key.as_ref()).to_le_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_same_key_tells_apart_values_with_the_same_16_bits() {
        let own = hasher("own");
        let recorded = with_key(Some(&own), 0x1_0007);
        for (key, whole, expected) in [
            (Some(own), 0x1_0007, true),
            (Some(own), 0x2_0007, false),
            (Some(own), ABSENT, false),
            (Some(hasher("other")), 0x2_0007, true),
            (Some(hasher("other")), 0x1_0008, false),
            (None, 0x2_0007, true),
            (None, 0x1_0008, false),
        ] {
            assert_eq!(is_same(recorded, with_key(key.as_ref(), whole)), expected, "{key:?} {whole:x}");
        }
    }
}
