//! A download that succeeds needs a wheel with a pinned hash, and only here can a test pin its own.

use std::io::{BufRead, BufReader, Cursor, Write};
use std::net::TcpListener;
use std::sync::Barrier;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{fs, thread};

use aws_lc_rs::digest::{SHA256, digest};

use super::{Locator, layout, wheel};

#[test]
fn many_first_runs_at_once_download_once_and_all_get_the_whole_library() {
    let library = vec![7; 1 << 18];
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file(layout::LIBRARY_NAME, zip::write::SimpleFileOptions::default()).unwrap();
    zip.write_all(&library).unwrap();
    let archive = zip.finish().unwrap().into_inner();
    let hash: String =
        digest(&SHA256, &archive).as_ref().iter().map(|b| format!("{b:02x}")).collect();
    let wheel = wheel::wheel("9.9.9", "any", hash.leak());

    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let cache = tempfile::tempdir().unwrap();
    let locator = Locator {
        named: None,
        soar_home: None,
        cache: Some(cache.path().into()),
        offline: false,
        index: format!("http://{}/simple", listener.local_addr().unwrap()),
    };
    let listing = format!(r#"{{"files": [{{"filename": "{}", "url": "/w"}}]}}"#, wheel.file_name());
    // It answers two requests and closes, so a second download would fail.
    thread::spawn(move || {
        for body in [listing.into_bytes(), archive] {
            let (mut stream, _) = listener.accept().unwrap();
            BufReader::new(&stream).lines().find(|line| line.as_ref().unwrap().is_empty());
            let head = "HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length";
            write!(stream, "{head}: {}\r\n\r\n", body.len()).unwrap();
            stream.write_all(&body).unwrap();
        }
    });

    let (start, downloads) = (Barrier::new(8), AtomicUsize::new(0));
    thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| {
                start.wait();
                let found =
                    locator.download(wheel, |_| _ = downloads.fetch_add(1, Ordering::SeqCst));
                assert!(fs::read(found.unwrap().path()).unwrap() == library);
            });
        }
    });
    assert_eq!(downloads.into_inner(), 1);
}
