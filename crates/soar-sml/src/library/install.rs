//! Getting a wheel and unpacking its library into the cache.

use std::fs::{self, File};
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use ureq::tls::{RootCerts, TlsConfig};
use zip::ZipArchive;

use super::error::LocateError;
use super::layout::{LIBRARY_NAME, is_library};
use super::wheel::Wheel;

/// Published wheels hold under 3 MB, and unpack to under 20 MB.
const MAX_BYTES: u64 = 256 << 20;

pub(super) struct Archive {
    pub(super) name: String,
    pub(super) bytes: Vec<u8>,
}

pub(super) fn read(path: &Path) -> Result<Archive, LocateError> {
    let bytes = File::open(path).and_then(read_bounded).map_err(|cause| LocateError::BadWheel {
        wheel: path.display().to_string(),
        cause: cause.to_string(),
    })?;
    Ok(Archive { name: path.file_name().unwrap_or_default().to_string_lossy().into(), bytes })
}

pub(super) fn download(index: &str, wheel: Wheel) -> Result<Archive, LocateError> {
    let name = wheel.file_name();
    let failed = |url: &str, cause: String| LocateError::Download {
        url: url.to_owned(),
        cause,
        wheel: name.clone(),
    };
    let client: ureq::Agent = ureq::Agent::config_builder()
        .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
        .timeout_resolve(Some(Duration::from_secs(15)))
        .timeout_connect(Some(Duration::from_secs(15)))
        .timeout_global(Some(Duration::from_secs(180)))
        .build()
        .into();
    let get = |url: &str, accept: &str| {
        let response = client.get(url).header("Accept", accept).call();
        response
            .and_then(|response| response.into_body().with_config().limit(MAX_BYTES).read_to_vec())
            .map_err(|cause| failed(url, cause.to_string()))
    };

    let page = format!("{}/soar-sml/", index.trim_end_matches('/'));
    let listing: serde_json::Value =
        serde_json::from_slice(&get(&page, "application/vnd.pypi.simple.v1+json")?)
            .map_err(|_| failed(&page, "the answer is not a package index in JSON".into()))?;
    let mut files = listing["files"].as_array().into_iter().flatten();
    let link = files
        .find(|file| file["filename"] == name.as_str())
        .and_then(|file| file["url"].as_str())
        .ok_or_else(|| failed(&page, "the index does not list the wheel".into()))?;

    let bytes = get(&resolve(&page, link), "*/*")?;
    wheel.verify(&bytes)?;
    Ok(Archive { name, bytes })
}

/// An index may give its links relative to the page, whose address ends in a slash.
fn resolve(page: &str, link: &str) -> String {
    if link.contains("://") {
        return link.to_owned();
    }
    let mut parts: Vec<&str> = page.trim_end_matches('/').split('/').collect();
    let site = 3; // The scheme, the gap between its slashes, and the host.
    if link.starts_with('/') {
        parts.truncate(site);
    }
    for part in link.split('/') {
        match part {
            "" | "." => {}
            ".." => parts.truncate(site.max(parts.len().saturating_sub(1))),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

/// Unpacks what `get` returns into `folder`, unless another process has done so meanwhile.
pub(super) fn once(
    folder: &Path,
    get: impl FnOnce() -> Result<Archive, LocateError>,
) -> Result<PathBuf, LocateError> {
    let unwritable = |cause| LocateError::Cache { folder: folder.to_owned(), cause };
    fs::create_dir_all(folder).map_err(unwritable)?;
    let lock = File::create(folder.join("lock")).map_err(unwritable)?;
    // The lock only saves repeated downloads, so a file system without locks is no obstacle.
    let _ = lock.lock();

    let library = folder.join(LIBRARY_NAME);
    if !library.is_file() {
        let archive = get()?;
        let files = libraries(&archive.bytes).map_err(|cause| LocateError::BadWheel {
            wheel: archive.name,
            cause: cause.to_string(),
        })?;
        for (name, bytes) in files {
            write_atomically(folder, &name, &bytes).map_err(unwritable)?;
        }
    }
    Ok(library)
}

/// The files to install. Soar's own comes last, since its presence marks a finished install.
fn libraries(wheel: &[u8]) -> io::Result<Vec<(String, Vec<u8>)>> {
    let mut archive = ZipArchive::new(Cursor::new(wheel))?;
    let mut files = Vec::new();
    let mut soar = None;
    for index in 0..archive.len() {
        let entry = archive.by_index(index)?;
        let path = entry.enclosed_name().unwrap_or_default();
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        if is_library(&name) {
            soar = Some(read_bounded(entry)?);
        } else if cfg!(windows) && name.ends_with(".dll") {
            files.push((name, read_bounded(entry)?));
        }
    }
    let soar = soar.ok_or_else(|| io::Error::other(format!("it holds no {LIBRARY_NAME}")))?;
    files.push((LIBRARY_NAME.to_owned(), soar));
    Ok(files)
}

fn read_bounded(reader: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if reader.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_BYTES {
        return Err(io::Error::other(format!("it is larger than {} MB", MAX_BYTES >> 20)));
    }
    Ok(bytes)
}

fn write_atomically(folder: &Path, name: &str, bytes: &[u8]) -> io::Result<()> {
    // A file in a temporary folder gets ordinary permissions, so that a cache can be shared.
    let scratch = tempfile::tempdir_in(folder)?;
    let draft = scratch.path().join(name);
    let mut file = File::create(&draft)?;
    io::Write::write_all(&mut file, bytes)?;
    file.sync_all()?;
    drop(file);
    fs::rename(draft, folder.join(name))
}

#[cfg(test)]
mod tests {
    use super::resolve;

    #[test]
    fn links_are_resolved_against_the_page() {
        let page = "https://host/pypi/simple/soar-sml/";
        assert_eq!(resolve(page, "https://files/a.whl"), "https://files/a.whl");
        assert_eq!(resolve(page, "/files/a.whl"), "https://host/files/a.whl");
        assert_eq!(resolve(page, "../../files/a.whl"), "https://host/pypi/files/a.whl");
        assert_eq!(resolve(page, "a.whl"), "https://host/pypi/simple/soar-sml/a.whl");
    }
}
