use eaters_files::{MAX_FILE_BYTES, read_text};
use eaters_formats::{FileError, Loader};

use crate::headline;

fn read(bytes: &[u8]) -> Result<String, FileError> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    read_text(&file)
}

#[test]
fn marks_and_line_ends_make_no_difference() {
    let utf16 = |order: fn(u16) -> [u8; 2]| -> Vec<u8> {
        "\u{feff}é\r\nb".encode_utf16().flat_map(order).collect()
    };
    let saved =
        ["\u{feff}é\nb".into(), "é\rb".into(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)];
    for bytes in saved {
        assert_eq!(read(&bytes).unwrap(), "é\nb");
    }
}

#[test]
fn another_encoding_is_named_and_placed() {
    let error = read(b"a\ncaf\xe9").unwrap_err();
    assert_eq!((error.line(), error.column()), (Some(2), Some(4)));
    assert!(error.cause().contains("UTF-8"));
    let mut loader = Loader::in_memory([("no-mark", &b"a\0b\0"[..])]);
    assert!(
        headline(loader.config("no-mark")).starts_with("no-mark:1:2: this is a control character")
    );
}

#[test]
fn another_encoding_does_no_harm_in_a_comment() {
    let mut loader = Loader::in_memory([
        ("comment", &b"map = open; # caf\xe9"[..]),
        ("value", &b"map = caf\xe9;"[..]),
    ]);
    assert!(loader.config("comment").is_ok());
    assert!(headline(loader.config("value")).starts_with("value:1:10: this is not UTF-8"));
}

#[test]
fn a_file_past_the_limit_is_refused() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(MAX_FILE_BYTES as u64 + 1).unwrap();
    assert!(read_text(&file).unwrap_err().cause().contains("limit of 32 MiB"));
}

#[test]
fn a_missing_file_is_named() {
    assert_eq!(headline(read_text("no/such.txt")), "no/such.txt: there is no such file");
}

#[test]
fn the_caret_is_under_the_place_whatever_comes_before() {
    let error = FileError::at("f", "\t名\u{1b}x", 5, "bad");
    assert_eq!(error.to_string(), "f:1:4: bad\n  1 |  名\u{fffd}x\n    |     ^");
    for offset in [2, usize::MAX] {
        assert_eq!(FileError::at("f", "a名", offset, "bad").line(), Some(1));
    }
}

#[test]
fn a_long_line_is_cropped_around_the_place() {
    let text = format!("{0}?{0}", "n".repeat(1000));
    let shown = FileError::at("f", &text, 1000, "bad").to_string();
    let lines: Vec<&str> = shown.lines().collect();
    let column = |line: &str, mark| line.chars().position(|c| c == mark);
    assert!(lines[1].len() < 150);
    assert_eq!(column(lines[1], '?'), column(lines[2], '^'));
}
