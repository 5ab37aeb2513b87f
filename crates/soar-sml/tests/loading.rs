//! A process loads Soar once, so what happens before and after that is a test binary of its own.

use soar_sml::{Error, InputRoute, Kernel, Library};

#[test]
fn only_soar_loads_and_only_one_copy_of_it() {
    let folder = tempfile::tempdir().unwrap();
    let text = folder.path().join("text");
    std::fs::write(&text, "not a library").unwrap();
    let load = |path: &std::path::Path| Kernel::new(&Library::at(path).unwrap());
    assert!(matches!(load(&text), Err(Error::Load { path, .. }) if path == text));

    #[cfg(target_os = "linux")]
    {
        let maps = std::fs::read_to_string("/proc/self/maps").unwrap();
        let libc = maps.split_whitespace().find(|word| word.contains("/libc.so")).unwrap();
        let message = load(libc.as_ref()).unwrap_err().to_string();
        assert!(message.contains("it is not Soar"), "{message}");
    }

    let soar = Library::find().unwrap();
    if cfg!(target_os = "linux") {
        // The same library, calling itself 9.7. Other systems would object to the change.
        let mut bytes = std::fs::read(soar.path()).unwrap();
        for at in 0..bytes.len() {
            if bytes[at..].starts_with(b"9.6.") {
                bytes[at + 2] = b'7';
            }
        }
        std::fs::write(folder.path().join("future"), bytes).unwrap();
        let kernel = load(&folder.path().join("future")).unwrap();
        assert_eq!((&kernel.version()[..3], kernel.input_route()), ("9.7", InputRoute::Messages));
    } else {
        drop(Kernel::new(&soar).unwrap());
    }
    let copy = folder.path().join("copy");
    std::fs::copy(soar.path(), &copy).unwrap();
    assert!(matches!(load(&copy), Err(Error::OtherLibraryLoaded(_))));
}
