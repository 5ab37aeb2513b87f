//! The wheels that Soar's makers publish on PyPI, and their hashes.

use std::env::consts::{ARCH, OS};

use ring::digest::{SHA256, digest};

use super::error::LocateError;

const LINUX: &str = "manylinux_2_17_x86_64.manylinux2014_x86_64";
const MAC_ARM: &str = "macosx_11_0_arm64";
const MAC_INTEL: &str = "macosx_10_9_x86_64";
const WINDOWS: &str = "win_amd64";

#[rustfmt::skip]
const WHEELS: [Wheel; 12] = [
    wheel("9.6.3", MAC_INTEL, &[0x801e894c],
          "98aeb373401fe8451b12290279d4269a8c3f821208330d829bec7cbbaa3d95e8"),
    wheel("9.6.3", MAC_ARM, &[0xc15fd6cd],
          "dbc13ba775e2f6430151539b39cc04b0cce7878d4d864d6cc9bbdff3501c7b2b"),
    wheel("9.6.3", LINUX, &[0xeae7b023],
          "510f481fe17f644ec182a43280e3929a0ee8fea239b9d4bd877e0e7688887072"),
    wheel("9.6.3", WINDOWS, &[0x8c252389, 0x845f4c63, 0x5c2539d8],
          "560a2e87b060641fd12dd5b5a4e0adf7733d2debbe3d7ad9b1a927aae8aeec45"),
    wheel("9.6.4", MAC_INTEL, &[0x291a7272],
          "5610168e46f0156bda90abf58545548c8acd69ddc4eec2ae6ad9e39f7190cb26"),
    wheel("9.6.4", MAC_ARM, &[0xef293a70],
          "19cae923176088438d08a4e8bbc4716363871379361644a2a2cf594ccc679625"),
    wheel("9.6.4", LINUX, &[0xd52ab889],
          "d48f0711896f2de75382cc4e81f149acec962c60f6f5f2b6a97fd8572225bb1c"),
    wheel("9.6.4", WINDOWS, &[0xa8a50cb1, 0x0559f10d, 0xfe4b7797],
          "c0639f6567f72171ceea3196b67fbe11bf468f7ee5364684ae5103ec373e70ad"),
    wheel("9.6.5", MAC_INTEL, &[0xd46c04ff],
          "f8a2fd5426273c40c340db5bb5adf73441d36b1af866f03466bfa1aef07773d2"),
    wheel("9.6.5", MAC_ARM, &[0x5e7d3770],
          "d880a9365d8ea7179d8049f5e35d3b96a85683d16dc4f773fcee1fbc22e6e6c5"),
    wheel("9.6.5", LINUX, &[0x3dd0c5fb],
          "8445998dd6a74be8f4dc0a85714f369accb34272a797bdc954fba5de2f17f088"),
    wheel("9.6.5", WINDOWS, &[0xab7aad03, 0x0559f10d, 0xfe4b7797],
          "5825933e56bbc6a9bdc9b944deeece81f985d985552c4a17a27fbc7e651f438f"),
];

#[derive(Clone, Copy, Debug)]
pub(super) struct Wheel {
    pub(super) version: &'static str,
    tag: &'static str,
    /// The CRC-32 of its library, and then of each file of [`runtime`](super::layout::runtime).
    pub(super) checksums: &'static [u32],
    sha256: &'static str,
}

pub(super) const fn wheel(
    version: &'static str,
    tag: &'static str,
    checksums: &'static [u32],
    sha256: &'static str,
) -> Wheel {
    Wheel { version, tag, checksums, sha256 }
}

fn platform_tag(os: &str, arch: &str) -> Result<&'static str, LocateError> {
    match (os, arch) {
        ("linux", "x86_64") => Ok(LINUX),
        ("macos", "aarch64") => Ok(MAC_ARM),
        ("macos", "x86_64") => Ok(MAC_INTEL),
        ("windows", "x86_64") => Ok(WINDOWS),
        ("linux", "aarch64") => Err(LocateError::UnsupportedPlatform("Linux on ARM".into())),
        _ => Err(LocateError::UnsupportedPlatform(format!("{os} on {arch}"))),
    }
}

impl Wheel {
    pub(super) fn for_this_platform(version: &str) -> Result<Self, LocateError> {
        let tag = platform_tag(OS, ARCH)?;
        let wheels = || WHEELS.into_iter().filter(|wheel| wheel.tag == tag);
        wheels().find(|wheel| wheel.version == version).ok_or_else(|| LocateError::UnknownVersion {
            version: version.to_owned(),
            known: wheels().map(|wheel| wheel.version).collect::<Vec<_>>().join(", "),
        })
    }

    pub(super) fn file_name(self) -> String {
        format!("soar_sml-{}-cp35-abi3-{}.whl", self.version, self.tag)
    }

    pub(super) fn verify(self, bytes: &[u8]) -> Result<(), LocateError> {
        let actual = sha256(bytes);
        if actual == self.sha256 {
            return Ok(());
        }
        Err(LocateError::Corrupt { wheel: self.file_name(), expected: self.sha256, actual })
    }
}

pub(super) fn sha256(bytes: &[u8]) -> String {
    digest(&SHA256, bytes).as_ref().iter().map(|byte| format!("{byte:02x}")).collect()
}

pub(super) fn version_numbers(version: &str) -> Option<[u32; 3]> {
    let numbers: Option<Vec<u32>> = version.split('.').map(|part| part.parse().ok()).collect();
    numbers?.try_into().ok()
}

/// The version in a wheel that the user supplied. A published wheel is recognised under any name
/// and must be intact; any other, such as a home-built one, is taken at its name's word.
pub(super) fn version_of(file_name: &str, bytes: &[u8]) -> Result<String, LocateError> {
    let bad = |cause: String| LocateError::BadWheel { wheel: file_name.to_owned(), cause };
    let hash = sha256(bytes);
    let by_hash = WHEELS.into_iter().find(|wheel| wheel.sha256 == hash);
    if let Some(wheel) = by_hash.or(WHEELS.into_iter().find(|w| w.file_name() == file_name)) {
        if platform_tag(OS, ARCH).ok() != Some(wheel.tag) {
            return Err(bad(format!("it is for {}, and this is {OS} on {ARCH}", wheel.tag)));
        }
        wheel.verify(bytes)?;
        return Ok(wheel.version.to_owned());
    }
    let version = file_name.strip_prefix("soar_sml-").and_then(|rest| rest.split('-').next());
    version
        .filter(|version| version_numbers(version).is_some())
        .map(str::to_owned)
        .ok_or_else(|| bad("it is not a soar_sml wheel".into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_version_is_pinned_on_every_platform() {
        for version in crate::Library::VERSIONS {
            for tag in [LINUX, MAC_ARM, MAC_INTEL, WINDOWS] {
                assert!(WHEELS.iter().any(|wheel| (wheel.version, wheel.tag) == (version, tag)));
            }
        }
    }

    #[test]
    fn arm_linux_is_pointed_to_soar_home() {
        let message = platform_tag("linux", "aarch64").unwrap_err().to_string();
        assert!(message.contains("Linux on ARM") && message.contains("SOAR_HOME"), "{message}");
    }
}
