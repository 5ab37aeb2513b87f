//! A download that succeeds needs a wheel with a pinned hash, and only here can a test pin its own.

use std::io::{BufRead, BufReader, Cursor, Write};
use std::net::TcpListener;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Barrier, mpsc};
use std::{fs, thread};

use tempfile::TempDir;

use super::wheel::{self, Wheel};
use super::{Locator, layout};

const LIBRARY: &[u8] = &[7; 1 << 18];

fn pinned_wheel() -> (Wheel, Vec<u8>) {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file(layout::LIBRARY_NAME, zip::write::SimpleFileOptions::default()).unwrap();
    zip.write_all(LIBRARY).unwrap();
    let archive = zip.finish().unwrap().into_inner();
    (wheel::wheel("9.9.9", "any", &[], wheel::sha256(&archive).leak()), archive)
}

fn locator(index: String) -> (Locator, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let cache = Some(folder.path().into());
    let locator =
        Locator { named: None, soar_home: None, site_packages: None, cache, offline: false, index };
    (locator, folder)
}

/// Gives each answer, a status with any headers and a body, once. Yields its host, and the path and
/// login of each request.
fn serve(answers: Vec<(String, Vec<u8>)>) -> (String, mpsc::Receiver<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let host = listener.local_addr().unwrap().to_string();
    let (sender, requests) = mpsc::channel();
    thread::spawn(move || {
        for (status, body) in answers {
            let (mut stream, _) = listener.accept().unwrap();
            let lines = BufReader::new(&stream).lines().map(Result::unwrap);
            let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
            let login = head.iter().find_map(|line| line.split_once(": Basic "));
            let path = head[0].split(' ').nth(1).unwrap();
            let _ = sender.send(format!("{path} {}", login.unwrap_or_default().1));
            let head = format!("HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length");
            write!(stream, "{head}: {}\r\n\r\n", body.len()).unwrap();
            stream.write_all(&body).unwrap();
        }
    });
    (host, requests)
}

fn ok(body: impl Into<Vec<u8>>) -> (String, Vec<u8>) {
    ("200 OK".into(), body.into())
}

fn redirect(to: &str) -> (String, Vec<u8>) {
    (format!("302 Found\r\nLocation: {to}"), Vec::new())
}

#[test]
fn many_first_runs_at_once_download_once_and_all_get_the_whole_library() {
    let (wheel, archive) = pinned_wheel();
    let listing = format!(r#"{{"files": [{{"filename": "{}", "url": "/w"}}]}}"#, wheel.file_name());
    // It answers two requests and closes, so a second download would fail.
    let (host, _) = serve(vec![ok(listing), ok(archive)]);
    let (locator, _cache) = locator(format!("http://{host}/simple"));

    let start = Barrier::new(8);
    let downloads = AtomicUsize::new(0);
    thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| {
                start.wait();
                let found =
                    locator.download(wheel, |_| _ = downloads.fetch_add(1, Ordering::SeqCst));
                assert!(fs::read(found.unwrap().path()).unwrap() == LIBRARY);
            });
        }
    });
    assert_eq!(downloads.into_inner(), 1);
}

#[test]
fn a_login_follows_redirects_within_the_index_and_goes_nowhere_else() {
    let (wheel, archive) = pinned_wheel();
    let name = wheel.file_name();
    let (files, file_requests) = serve(vec![ok(archive)]);
    let (host, requests) = serve(vec![
        redirect("/moved/here/"),
        ok(format!("<a href='../{name}#sha256=1'>{name}</a>")),
        redirect(&format!("http://{files}/w?token")),
    ]);
    let (locator, _cache) = locator(format!("http://jo:p%40ss@{host}/simple/"));
    assert!(fs::read(locator.download(wheel, |_| {}).unwrap().path()).unwrap() == LIBRARY);

    let paths = ["/simple/soar-sml/", "/moved/here/", &format!("/moved/{name}")];
    assert_eq!(Vec::from_iter(requests), paths.map(|path| format!("{path} am86cEBzcw==")));
    assert_eq!(Vec::from_iter(file_requests), ["/w?token "]);
}

#[test]
fn no_password_is_shown() {
    for login in ["jo:hunter2", "hunter2", "jo:a/hunter2", "jo:hunter2@#?", "jo:a hunter2"] {
        for scheme in ["http://", ""] {
            let (host, _) = serve(vec![("401 Unauthorized".into(), Vec::new())]);
            let (locator, _cache) = locator(format!("{scheme}{login}@{host}/simple"));
            let error = locator.download(pinned_wheel().0, |_| {}).unwrap_err();
            let shown = format!("{error} {error:?} {locator:?}");
            assert!(shown.contains(&host) && !shown.contains("hunter2"), "{shown}");
            assert!(shown.contains(if scheme.is_empty() { "not a URL" } else { "401" }), "{shown}");
        }
    }
}

#[test]
fn an_index_may_be_a_folder() {
    let ((wheel, archive), index) = (pinned_wheel(), tempfile::tempdir().unwrap());
    let project = index.path().join("my index/soar-sml");
    fs::create_dir_all(&project).unwrap();
    fs::write(project.join("index.html"), format!("<a href={}>", wheel.file_name())).unwrap();
    fs::write(project.join(wheel.file_name()), archive).unwrap();
    let path = index.path().to_str().unwrap().replace('\\', "/");
    let (locator, _cache) = locator(format!("file:///{}/my index", path.trim_start_matches('/')));
    assert!(fs::read(locator.download(wheel, |_| {}).unwrap().path()).unwrap() == LIBRARY);
}
