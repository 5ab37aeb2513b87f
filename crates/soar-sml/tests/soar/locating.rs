use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{fs, thread};

use soar_sml::{Library, LocateError, Locator, Origin};

use crate::support::{Folder, assert_says};

fn library_name(hash: &str) -> String {
    format!("{DLL_PREFIX}Soar{hash}{DLL_SUFFIX}")
}

/// Looks only in `folder`.
fn locator(folder: &Folder) -> Locator {
    let mut locator = Locator::from_env();
    locator.named = None;
    locator.soar_home = Some(folder.path("home"));
    locator.cache = Some(folder.path("cache"));
    locator.offline = true;
    locator
}

fn wheel(folder: &Folder, version: &str, entry: &str) -> std::path::PathBuf {
    let path = folder.path(&format!("soar_sml-{version}-home-built.whl"));
    let mut zip = zip::ZipWriter::new(fs::File::create(&path).unwrap());
    zip.start_file(entry, zip::write::SimpleFileOptions::default()).unwrap();
    zip.write_all(version.as_bytes()).unwrap();
    zip.finish().unwrap();
    path
}

/// Serves one answer per connection, and returns its address.
fn index(answers: Vec<(u16, String)>) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}/simple", listener.local_addr().unwrap());
    thread::spawn(move || {
        for (status, body) in answers {
            let (mut stream, _) = listener.accept().unwrap();
            BufReader::new(&stream).lines().find(|line| line.as_ref().unwrap().is_empty());
            let head = format!("HTTP/1.1 {status} X\r\nConnection: close\r\nContent-Length");
            write!(stream, "{head}: {}\r\n\r\n{body}", body.len()).unwrap();
        }
    });
    address
}

fn wanted_wheel(locator: &Locator) -> String {
    match locator.locate_or_download(|_| panic!("downloading while offline")) {
        Err(LocateError::Offline { wheel, .. }) => wheel,
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_name_beats_soar_home_which_beats_the_newest_in_the_cache() {
    let folder = Folder::new();
    let mut locator = locator(&folder);
    let entry = format!("soar_sml.libs/{}", library_name("-1234"));
    for version in ["9.6.10", "9.6.9"] {
        locator.install_wheel(wheel(&folder, version, &entry)).unwrap();
    }
    let found = |locator: &Locator| {
        let library = locator.locate().unwrap();
        (library.origin(), fs::read_to_string(library.path()).unwrap())
    };
    assert_eq!(found(&locator), (Origin::Cache, "9.6.10".into()));
    folder.write(&format!("home/bin/{}", library_name("")), "home");
    assert_eq!(found(&locator), (Origin::SoarHome, "home".into()));
    locator.named = Some("9.6.9".into());
    assert_eq!(found(&locator), (Origin::Cache, "9.6.9".into()));
    locator.named = Some(folder.write(&format!("mine/{}", library_name("")), "mine"));
    assert_eq!(found(&locator), (Origin::Named, "mine".into()));
    locator.named = Some(folder.path("mine"));
    assert_eq!(found(&locator), (Origin::Named, "mine".into()));
}

#[test]
fn a_failed_search_says_where_it_looked_and_what_to_do() {
    let folder = Folder::new();
    let mut locator = locator(&folder);
    let bin = folder.path("home").join("bin");
    let cache = folder.path("cache");
    let error = locator.locate_or_download(|_| {}).unwrap_err();
    assert_says(error, &["EATERS_OFFLINE", bin.to_str().unwrap(), cache.to_str().unwrap()]);
    assert_says(locator.install("9.0.0", |_| {}).unwrap_err(), &["9.6.3, 9.6.4, 9.6.5"]);

    locator.named = Some(folder.path("gone"));
    assert_says(locator.locate_or_download(|_| {}).unwrap_err(), &["gone does not exist"]);
    assert_says(Library::at(folder.path("")).unwrap_err(), &["looked in"]);
}

#[test]
fn a_bad_download_installs_nothing() {
    let folder = Folder::new();
    let mut locator = locator(&folder);
    let name = wanted_wheel(&locator);
    let listing = format!(r#"{{"files": [{{"filename": "{name}", "url": "../../w"}}]}}"#);
    locator.offline = false;
    for (answers, cause) in [
        (vec![(200, listing), (200, "half a wheel".into())], "is corrupt"),
        (vec![(200, "<html>Please log in</html>".into())], "not a package index"),
        (vec![(200, r#"{"files": []}"#.into())], "does not list"),
        (vec![(503, String::new())], "503"),
    ] {
        locator.index = index(answers);
        assert_says(locator.locate_or_download(|_| {}).unwrap_err(), &[cause, &name]);
        assert!(matches!(locator.locate(), Err(LocateError::NotFound { .. })));
    }
}

#[test]
fn a_bad_wheel_installs_nothing() {
    let folder = Folder::new();
    let locator = locator(&folder);
    for (file, cause) in [
        (folder.path("gone.whl"), "gone.whl"),
        (folder.write("notes.txt", "text"), "not a soar_sml wheel"),
        (folder.write("soar_sml-9.9.9-any.whl", "text"), "Zip"),
        (folder.write(&wanted_wheel(&locator), "text"), "is corrupt"),
        (wheel(&folder, "9.9.8", "README"), "holds no"),
    ] {
        assert_says(locator.install_wheel(file).unwrap_err(), &[cause]);
        assert!(locator.locate().is_err());
    }
}

#[test]
#[ignore = "downloads from PyPI"]
fn many_at_once_download_once() {
    let folder = Folder::new();
    let mut locator = locator(&folder);
    locator.offline = false;
    let downloads = AtomicUsize::new(0);
    let announce = |_: &_| _ = downloads.fetch_add(1, Ordering::SeqCst);
    thread::scope(|scope| {
        for _ in 0..6 {
            scope.spawn(|| {
                let library = locator.locate_or_download(announce).unwrap();
                assert!(fs::metadata(library.path()).unwrap().len() > 1 << 20);
            });
        }
    });
    assert_eq!(downloads.into_inner(), 1);
}

#[test]
fn with_no_network_the_error_says_how_to_install_by_hand() {
    let folder = Folder::new();
    let mut locator = locator(&folder);
    let name = wanted_wheel(&locator);
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    locator.offline = false;
    locator.index = format!("http://{}/simple", listener.local_addr().unwrap());
    thread::spawn(move || drop(listener.accept()));
    assert_says(locator.locate_or_download(|_| {}).unwrap_err(), &[&locator.index, &name]);
}

#[test]
fn the_python_environment_comes_after_soar_home_and_before_the_cache() {
    let folder = Folder::new();
    let mut locator = locator(&folder);
    locator.site_packages = Some(folder.path("packages"));
    locator.install_wheel(wheel(&folder, "9.9.9", &library_name(""))).unwrap();
    let origin = |locator: &Locator| locator.locate().unwrap().origin();
    assert_eq!(origin(&locator), Origin::Cache);

    let package = if cfg!(target_os = "linux") { "soar_sml.libs" } else { "soar_sml" };
    folder.write(&format!("packages/{package}/{}", library_name("")), "python");
    folder.write("packages/soar_sml-9.9.1.dist-info/METADATA", "");
    assert_eq!(origin(&locator), Origin::Python);
    assert_eq!(locator.install("9.9.1", |_| {}).unwrap().origin(), Origin::Python);
    folder.write(&format!("home/{}", library_name("")), "home");
    assert_eq!(origin(&locator), Origin::SoarHome);
    for (version, expected) in [("9.9.1", Origin::Python), ("9.9.9", Origin::Cache)] {
        locator.named = Some(version.into());
        assert_eq!(origin(&locator), expected);
    }
}

#[test]
fn a_damaged_library_is_named_and_installing_again_repairs_it() {
    let folder = Folder::new();
    let locator = locator(&folder);
    let wheel = wheel(&folder, "9.9.9", &library_name(""));
    for damaged in ["", "9.9", "9.\0.9"] {
        let library = locator.install_wheel(&wheel).unwrap();
        assert_eq!(fs::read_to_string(locator.locate().unwrap().path()).unwrap(), "9.9.9");
        fs::write(library.path(), damaged).unwrap();
        let error = locator.locate_or_download(|_| {}).unwrap_err();
        assert_says(error, &[library.path().to_str().unwrap(), "is damaged", "Soar 9.9.9 again"]);
    }
}

#[test]
#[ignore = "downloads from PyPI"]
fn a_published_library_is_known_without_a_record_and_replaced_if_damaged() {
    let folder = Folder::new();
    let mut locator = locator(&folder);
    locator.offline = false;
    for version in Library::VERSIONS {
        let path = locator.install(version, |_| {}).unwrap().path().to_owned();
        fs::remove_file(path.with_file_name("crc32")).unwrap();
        assert_eq!(locator.locate().unwrap().path(), path);

        let sound = fs::read(&path).unwrap();
        fs::write(&path, &sound[..1 << 20]).unwrap();
        assert!(matches!(locator.locate(), Err(LocateError::Damaged { .. })));
        assert!(fs::read(locator.locate_or_download(|_| {}).unwrap().path()).unwrap() == sound);
    }
}
