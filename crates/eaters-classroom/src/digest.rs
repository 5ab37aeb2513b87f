//! Fingerprints, which are the same on every platform and in every release.

use eaters_arena::AnySetup;
use eaters_grid::Seed;
use ring::digest::{Context, Digest, SHA256};

/// The SHA-256 of the parts, each after its length as eight little-endian bytes.
fn hash(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Digest {
    let mut context = Context::new(&SHA256);
    for part in parts {
        context.update(&(part.as_ref().len() as u64).to_le_bytes());
        context.update(part.as_ref());
    }
    context.finish()
}

pub(crate) fn digest(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    hash(parts).as_ref()[..16].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The digest of data that this program has made, which JSON can always hold.
pub(crate) fn digest_of(value: &impl serde::Serialize) -> String {
    digest(serde_json::to_vec(value))
}

/// The digest of a set-up that names a world's program, which is the same wherever its folder is.
pub(crate) fn digest_of_world(setup: &AnySetup) -> Option<String> {
    let program = setup.program()?;
    Some(digest_of(&(setup.resolve(Seed(0)).stored(), program.word())))
}

/// The seed of game `k` of a case, which tells nothing of any other. It has 48 bits, so that every
/// reader of JSON can hold it.
pub(crate) fn game_seed(seed: Seed, case: &str, k: u32) -> Seed {
    let hash = hash([&seed.0.to_le_bytes(), case.as_bytes(), &k.to_le_bytes()]);
    Seed(hash.as_ref()[..6].iter().fold(0, |seed, &byte| seed << 8 | u64::from(byte)))
}
