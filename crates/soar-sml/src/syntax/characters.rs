//! Characters that Soar would drop or misread, as text from a PDF, a web page or a slide often has.

use super::diagnostic::Fault;

/// Characters that look like ASCII: each group, its name, and what was meant.
const LOOKALIKES: [(&str, &str, &str); 22] = [
    ("\u{2013}", "an en dash", "-"),
    ("\u{2014}\u{2015}", "an em dash", "-"),
    ("\u{2212}", "a typeset minus sign", "-"),
    ("\u{2010}\u{2011}\u{2012}\u{fe63}", "a typeset hyphen", "-"),
    ("“”„‟″«»", "a curly quote", "\""),
    ("‘’‚‛′´", "a curly single quote", "|"),
    ("\u{a0}\u{2007}\u{202f}", "a no-break space", " "),
    (
        "\u{ad}\u{200b}\u{200c}\u{200d}\u{200e}\u{200f}\u{2060}\u{feff}",
        "an invisible character",
        "",
    ),
    ("→⟶⇒➔➜\u{f0e0}\u{f0e8}", "an arrow", "-->"),
    ("ˆ∧⌃\u{302}", "a typeset caret", "^"),
    ("∗⁎×", "a typeset star", "*"),
    ("˜∼", "a typeset tilde", "~"),
    ("∣│¦", "a typeset bar", "|"),
    ("‹⟨〈", "an angle bracket", "<"),
    ("›⟩〉", "an angle bracket", ">"),
    ("≤", "a typeset comparison", "<="),
    ("≥", "a typeset comparison", ">="),
    ("≠", "a typeset comparison", "<>"),
    ("ﬀ", "a ligature", "ff"),
    ("ﬁ", "a ligature", "fi"),
    ("ﬂ", "a ligature", "fl"),
    ("ﬃ", "a ligature", "ffi"),
];

/// A file's text, with `\n` for each line end. Bytes that are not text become U+FFFD, which does no
/// harm in a comment and is reported with its line and column elsewhere.
pub(crate) fn decode(bytes: &[u8]) -> String {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// Whether it stands for something that could not be read as text, so is wrong even between bars.
pub(crate) fn is_garbled(c: char) -> bool {
    matches!(c, '\0' | char::REPLACEMENT_CHARACTER)
}

/// The character's name, and the ASCII that it looks like.
pub(crate) fn lookalike(c: char) -> Option<(&'static str, String)> {
    if c.is_ascii() {
        return None;
    }
    let listed = LOOKALIKES.iter().find(|(group, ..)| group.contains(c));
    listed.map(|(_, name, meant)| (*name, (*meant).to_owned())).or_else(|| match c {
        '\u{ff01}'..='\u{ff5e}' => {
            Some(("a full-width character", char::from_u32(u32::from(c) - 0xfee0)?.into()))
        }
        _ => c.is_whitespace().then(|| ("a typeset space", " ".to_owned())),
    })
}

pub(crate) fn is_dash(c: char) -> bool {
    c == '-' || lookalike(c).is_some_and(|(_, meant)| meant == "-")
}

/// The faults at these offsets of a statement's text. A line has only one for each character.
pub(crate) fn faults(
    text: &str,
    offsets: impl IntoIterator<Item = usize>,
    in_rule: bool,
) -> Vec<Fault> {
    let mut faults = Vec::new();
    let mut on_this_line = Vec::new();
    let mut previous = 0;
    for offset in offsets {
        if text[std::mem::replace(&mut previous, offset)..offset].contains('\n') {
            on_this_line.clear();
        }
        let Some(c) = text[offset..].chars().next().filter(|c| !on_this_line.contains(c)) else {
            continue;
        };
        on_this_line.push(c);
        faults.push(fault(text, offset, c, in_rule));
        if faults.len() > super::MAX_ERRORS {
            break;
        }
    }
    faults
}

fn fault(text: &str, offset: usize, c: char, in_rule: bool) -> Fault {
    let before = &text[..offset];
    let after = &text[offset + c.len_utf8()..];
    let advice = |meant: String| match meant.as_str() {
        "" => "Delete it.".to_owned(),
        " " => "Type an ordinary space.".to_owned(),
        "-" => format!("Write `{}`.", dashes_meant(before, after, in_rule)),
        "\"" | "|" if in_rule && before.contains('(') => {
            "Write `|` on both sides of text.".to_owned()
        }
        "|" if c != '∣' && !in_rule => "Write `\"`.".to_owned(),
        _ => format!("Write `{meant}`."),
    };
    let code = format!("U+{:04X}", u32::from(c));
    if is_garbled(c) {
        let what = if c == '\0' { code.as_str() } else { "this character" };
        return Fault::at(offset, format!("{what} is not UTF-8 text"))
            .advise("Type it again, and save the file as UTF-8.");
    }
    let effect = if in_rule { "Soar would drop it" } else { "Soar does not read it as meant" };
    let (what, advice) = match lookalike(c) {
        Some((name, meant)) if meant.trim().is_empty() => {
            (format!("{code} is {name}"), advice(meant))
        }
        Some((name, meant)) => (format!("`{c}` ({code}) is {name}"), advice(meant)),
        None if c.is_control() => (format!("{code} is a control character"), advice(String::new())),
        None if "[]".contains(c) => (
            format!("`{c}` means something only in a `gp` command"),
            "Rules have `(` and `)` round conditions, and `<<` and `>>` round alternatives."
                .to_owned(),
        ),
        None => (
            format!("`{c}` ({code}) cannot be part of a plain word"),
            "Take it out, or put the whole word between bars, `|like this|`.".to_owned(),
        ),
    };
    Fault::at(offset, format!("{what}, and {effect}")).advise(advice)
}

/// Editors make one long dash of two short ones, so it depends on where the dash stands.
fn dashes_meant(before: &str, after: &str, in_rule: bool) -> String {
    let starts_word = !before.trim_end_matches(is_dash).ends_with(char::is_alphanumeric);
    let after = after.trim_start_matches(is_dash);
    let word =
        after.split(|c: char| !c.is_ascii_alphabetic() && c != '-').next().unwrap_or_default();
    match word.len() {
        0 if starts_word && after.starts_with('>') => "-->".to_owned(),
        _ if in_rule || !starts_word => "-".to_owned(),
        0 | 1 => format!("-{word}"),
        _ => format!("--{word}"),
    }
}

/// What a file is, if it is a document that somebody has taken for plain text.
pub(crate) fn document_format(text: &str) -> Option<&'static str> {
    let start = text.trim_start().chars().take(14).collect::<String>().to_ascii_lowercase();
    let formats = [
        ("{\\rtf", "rich text (RTF), not plain text; in TextEdit use Format > Make Plain Text, or"),
        (
            "pk\x03\x04",
            "a Word document or a zip, not plain text; copy the rules into a text editor and",
        ),
        ("%pdf", "a PDF, not plain text; copy the rules into a text editor and"),
        ("<!doctype html", "a web page, not plain text; copy the rules into a text editor and"),
        ("<html", "a web page, not plain text; copy the rules into a text editor and"),
    ];
    let known = formats.into_iter().find(|(magic, _)| start.starts_with(magic));
    known.map(|(_, format)| format).or(start.contains('\0').then_some("not plain text;"))
}
