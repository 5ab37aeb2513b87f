//! Fetching a wheel from a Python package index, as pip would.
//!
//! Addresses are read with `oxiri`, since `url` would add the Unicode tables of international domain
//! names to every build.

use std::time::Duration;
use std::{env, fs};

use base64::prelude::{BASE64_STANDARD, Engine};
use oxiri::{Iri, IriRef};
use percent_encoding::{CONTROLS, percent_decode_str, utf8_percent_encode};
use regex_lite::Regex;
use ureq::tls::{RootCerts, TlsConfig};

use super::error::LocateError;
use super::install::{Archive, MAX_BYTES};
use super::wheel::Wheel;
use super::without_login;

const PAGE_TYPES: &str = "application/vnd.pypi.simple.v1+json, \
                          application/vnd.pypi.simple.v1+html; q=0.1, text/html; q=0.01";
const MAX_REDIRECTS: usize = 10;

type Url = Iri<String>;

pub(super) fn download(index: &str, wheel: Wheel) -> Result<Archive, LocateError> {
    let name = wheel.file_name();
    let failed = |url: &str, cause: String| LocateError::Download {
        // A query may hold a token.
        url: without_login(url).split('?').next().unwrap_or_default().to_owned(),
        cause,
        wheel: name.clone(),
    };
    let page = format!("{}/soar-sml/", index.trim().trim_end_matches('/'));
    let (client, url) = Client::new(&page).map_err(|cause| failed(&page, cause))?;
    let (url, listing) = client.get(url, PAGE_TYPES).map_err(|cause| failed(&page, cause))?;
    let link = find_link(url, &listing, &name).map_err(|cause| failed(&page, cause))?;
    let (_, bytes) = client.get(link.clone(), "*/*").map_err(|cause| failed(&link, cause))?;
    wheel.verify(&bytes)?;
    Ok(Archive { name, bytes })
}

struct Client {
    agent: ureq::Agent,
    /// The index's page. Its login goes to no other site.
    index: Url,
    /// `user:password`, from the index's address.
    login: Option<Vec<u8>>,
}

impl Client {
    /// Also gives the page's address, less its login.
    fn new(page: &str) -> Result<(Self, Url), String> {
        let index = Iri::parse(escaped(&without_login(page)))
            .map_err(|_| "it is not a URL such as https://HOST/simple")?;
        let login = page.split_once("://").and_then(|(_, rest)| rest.rsplit_once('@'));
        // A token may stand alone.
        let login =
            login.map(
                |(login, _)| {
                    if login.contains(':') { login.to_owned() } else { format!("{login}:") }
                },
            );
        #[allow(deprecated, reason = "its post-quantum successor takes a minute to build")]
        let tls = TlsConfig::builder()
            .unversioned_rustls_crypto_provider(rustls::crypto::ring::default_provider().into())
            .root_certs(RootCerts::PlatformVerifier);
        let agent = ureq::Agent::config_builder()
            .tls_config(tls.build())
            .max_redirects(0)
            .http_status_as_error(false)
            .timeout_resolve(Some(Duration::from_secs(15)))
            .timeout_connect(Some(Duration::from_secs(15)))
            .timeout_global(Some(Duration::from_secs(180)));
        let login = login.map(|login| percent_decode_str(&login).collect());
        Ok((Self { agent: agent.build().into(), index: index.clone(), login }, index))
    }

    /// The body, with the address that it came from in the end. Redirects are followed here so that
    /// each site gets its own login and no other.
    fn get(&self, mut url: Url, accept: &str) -> Result<(Url, Vec<u8>), String> {
        if [url.scheme(), self.index.scheme()] == ["file"; 2] {
            return read_file(&url).map(|bytes| (url, bytes));
        }
        for _ in 0..=MAX_REDIRECTS {
            let address = url.split('#').next().unwrap_or_default();
            let mut request = self.agent.get(address).header("Accept", accept);
            if let Some(login) = self.login_for(&url) {
                let login = BASE64_STANDARD.encode(login);
                request = request.header("Authorization", format!("Basic {login}"));
            }
            let response = request.call().map_err(|cause| without_login(&cause.to_string()))?;
            let location =
                response.headers().get("Location").and_then(|header| header.to_str().ok());
            match (response.status().as_u16(), location) {
                (200..=299, _) => {
                    let body = response.into_body().with_config().limit(MAX_BYTES).read_to_vec();
                    return Ok((url, body.map_err(|cause| cause.to_string())?));
                }
                (300..=399, Some(location)) => url = resolve(&url, location)?,
                (status @ (401 | 403), _) => {
                    return Err(format!(
                        "HTTP status {status}; give the right login in ~/.netrc, or in \
                         EATERS_SOAR_INDEX as https://USER:PASSWORD@HOST/PATH"
                    ));
                }
                (status, _) => return Err(format!("HTTP status {status}")),
            }
        }
        Err(format!("it redirects more than {MAX_REDIRECTS} times"))
    }

    fn login_for(&self, url: &Url) -> Option<Vec<u8>> {
        let is_index = url.authority() == self.index.authority()
            && [self.index.scheme(), "https"].contains(&url.scheme());
        if is_index && self.login.is_some() {
            return self.login.clone();
        }
        let uri: ureq::http::Uri = url.parse().ok()?;
        netrc_login(&read_netrc()?, uri.host()?).map(String::into_bytes)
    }
}

fn read_netrc() -> Option<String> {
    let in_home = |name| Some(dirs::home_dir()?.join(name));
    let files = [env::var_os("NETRC").map(Into::into), in_home(".netrc"), in_home("_netrc")];
    files.into_iter().flatten().find_map(|file| fs::read_to_string(file).ok())
}

fn netrc_login(netrc: &str, host: &str) -> Option<String> {
    let lines = netrc.lines().filter(|line| !line.trim_start().starts_with('#'));
    let words: Vec<_> = lines.flat_map(str::split_whitespace).collect();
    let mut entries = words.split(|word| ["machine", "default"].contains(word));
    let entry = entries.find(|entry| entry.first() == Some(&host))?;
    let (pairs, _) = entry[1..].as_chunks();
    let field = |key| pairs.iter().find(|[name, _]| *name == key).map(|[_, value]| *value);
    let [user, password] = ["login", "password"].map(|key| field(key).unwrap_or_default());
    Some(format!("{}:{}", user.trim_matches('"'), password.trim_matches('"')))
}

/// An index on disk, such as a shared drive, has its pages in `index.html`.
fn read_file(url: &Url) -> Result<Vec<u8>, String> {
    let path = percent_decode_str(url.path()).decode_utf8_lossy();
    let page = if path.ends_with('/') { "index.html" } else { "" };
    let path = match url.authority().unwrap_or_default() {
        "" | "localhost" if cfg!(windows) => format!("{}{page}", path.trim_start_matches('/')),
        "" | "localhost" => format!("{path}{page}"),
        server => format!("//{server}{path}{page}"),
    };
    fs::read(path).map_err(|cause| cause.to_string())
}

/// The address of the file `name`, in a project's page in JSON (PEP 691) or HTML (PEP 503).
fn find_link(mut base: Url, page: &[u8], name: &str) -> Result<Url, String> {
    let unlisted = || "the index does not list the wheel".to_owned();
    if let Ok(listing) = serde_json::from_slice::<serde_json::Value>(page) {
        let mut files = listing["files"].as_array().into_iter().flatten();
        let link =
            files.find(|file| file["filename"] == name).and_then(|file| file["url"].as_str());
        return resolve(&base, link.ok_or_else(unlisted)?);
    }
    let tag = r#"(?i)<(a|base)(?:"[^"]*"|'[^']*'|[^>"'])*?\shref\s*=\s*("[^"]*"|'[^']*'|[^\s>]+)"#;
    let tag = Regex::new(tag).map_err(|cause| cause.to_string())?;
    let page = String::from_utf8_lossy(page);
    let mut has_links = false;
    for (_, [kind, link]) in tag.captures_iter(&page).map(|found| found.extract()) {
        let link = html_escape::decode_html_entities(link.trim_matches(['"', '\'']));
        let Ok(url) = resolve(&base, &link) else { continue };
        has_links = true;
        if kind.eq_ignore_ascii_case("base") {
            base = url;
        } else if percent_decode_str(url.path()).decode_utf8_lossy().ends_with(&format!("/{name}"))
        {
            return Ok(url);
        }
    }
    Err(if has_links { unlisted() } else { "the answer is not a package index".to_owned() })
}

fn resolve(base: &Url, link: &str) -> Result<Url, String> {
    let url = IriRef::parse(escaped(link.trim())).ok().and_then(|link| base.resolve(&link).ok());
    url.ok_or_else(|| "it gives a link that is not a URL".to_owned())
}

fn escaped(url: &str) -> String {
    utf8_percent_encode(url, &const { CONTROLS.add(b' ') }).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn netrc_gives_the_login_of_the_host_alone() {
        let netrc =
            "machine a login x password y\r\n# machine b\r\nmachine b\r\n password \"q#\" login p";
        assert_eq!(netrc_login(netrc, "b").as_deref(), Some("p:q#"));
        assert_eq!(netrc_login(netrc, "c"), None);
    }

    #[test]
    fn links_are_found_in_either_kind_of_page() {
        let base = Iri::parse("https://host/pypi/simple/soar-sml/".to_owned()).unwrap();
        for (page, url) in [
            (r#"{"files": [{"filename": "a.whl", "url": "/f/1"}]}"#, "https://host/f/1"),
            (r#"<a href="ba.whl"></a><a href="../../a.whl">"#, "https://host/pypi/a.whl"),
            ("<A data-requires-python='>=3.5'\nHREF=//cdn/a.whl#x=1>", "https://cdn/a.whl#x=1"),
            ("<base href='/b c/'><a href='a.whl?x&amp;y'>", "https://host/b%20c/a.whl?x&y"),
            (r#"<a href="http:&#x2F;&#x2F;cdn/%61.whl">"#, "http://cdn/%61.whl"),
        ] {
            assert_eq!(find_link(base.clone(), page.as_bytes(), "a.whl").unwrap(), url);
        }
    }
}
