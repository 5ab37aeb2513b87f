//! Fingerprints, which are the same on every platform and in every release.

use eaters_grid::Seed;
use sha2::{Digest, Sha256};

/// The SHA-256 of the parts, each after its length as eight little-endian bytes.
fn hash(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> [u8; 32] {
    let mut context = Sha256::new();
    for part in parts {
        context.update((part.as_ref().len() as u64).to_le_bytes());
        context.update(part.as_ref());
    }
    context.finalize().into()
}

pub(crate) fn digest(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    hash(parts)[..16].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The digest of data that this program has made, which JSON can always hold.
pub(crate) fn digest_of(value: &impl serde::Serialize) -> String {
    digest(serde_json::to_vec(value))
}

/// The seed of game `k` of a case, which tells nothing of any other. It has 48 bits, so that every
/// reader of JSON can hold it.
pub(crate) fn game_seed(seed: Seed, case: &str, k: u32) -> Seed {
    let hash = hash([&seed.0.to_le_bytes(), case.as_bytes(), &k.to_le_bytes()]);
    Seed(hash[..6].iter().fold(0, |seed, &byte| seed << 8 | u64::from(byte)))
}
