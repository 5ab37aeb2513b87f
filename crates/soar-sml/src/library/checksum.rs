//! Noticing a damaged library before it is loaded. Its crash would otherwise look like an agent's.
//!
//! CRC-32 takes about a millisecond, so it is checked on every run. SHA-256 guards the download.

use std::fs::{self, File};
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};

use super::layout;
use super::wheel::Wheel;

/// Beside a library in the cache: its checksum when it was installed, in decimal.
pub(super) const CHECKSUM_FILE: &str = "crc32";

/// The file that is no longer as it was installed, of this library and those that it needs.
/// Nothing is known of a library that has no [`CHECKSUM_FILE`] and is of no published version.
pub(super) fn damaged_file(library: &Path, version: &str) -> Option<PathBuf> {
    let published = Wheel::for_this_platform(version).map_or(&[][..], |wheel| wheel.checksums);
    let recorded = fs::read_to_string(library.with_file_name(CHECKSUM_FILE));
    let recorded = recorded.ok().and_then(|text| text.parse().ok());
    let actual = checksum(library).ok();
    match published {
        [expected, runtime @ ..] if actual == Some(*expected) => layout::runtime(library)
            .zip(runtime)
            .find_map(|(file, &expected)| (checksum(&file).ok() != Some(expected)).then_some(file)),
        [] if recorded.is_none() => None,
        _ => (recorded.is_none() || actual != recorded).then(|| library.to_owned()),
    }
}

fn checksum(file: &Path) -> io::Result<u32> {
    let mut writer = flate2::CrcWriter::new(io::sink());
    io::copy(&mut BufReader::with_capacity(1 << 16, File::open(file)?), &mut writer)?;
    Ok(writer.crc().sum())
}
