//! Uploads that may hold a student's work, but that cannot be graded as they are.
//!
//! While there is one, no earlier work may be graded in its place.

use std::rc::Rc;

use super::{
    agent::Agent,
    error::{Damage, Doubt, SubmissionError, Unopened, ZipFault},
    history::{FileId, History, Sent, SentFile},
    paths::{has_extension, is_archive, is_soar, stem},
};

/// Refuses an agent if one of its files may have a later version, or a missing one be, in such an upload.
pub(super) fn check_nothing_is_unopened(history: &History, agent: &Agent<'_>) -> Result<(), Doubt> {
    let could_matter = |sent: &Rc<Sent>| {
        let is_graded = agent.loaded_files().any(|file| Rc::ptr_eq(&file.sent, sent));
        let is_later = agent.loaded_files().any(|file| sent.time >= file.time());
        !agent.missing.is_empty() || (is_later && !is_graded)
    };
    let damaged =
        history.uploads.iter().filter(|sent| could_matter(sent)).find_map(|sent| damage(sent));
    let archive = || archives(history).find(|&id| could_matter(&history.files[id].sent));
    let misnamed = || {
        let is_version =
            |file| agent.loaded_files().any(|graded| is_misnamed_version(file, graded));
        history.files.iter().position(is_version)
    };
    let cause = damaged
        .map(Unopened::Damaged)
        .or_else(|| archive().map(|id| Unopened::Archive(history.label(id))))
        .or_else(|| misnamed().map(|id| Unopened::Misnamed(history.label(id))));
    match cause {
        Some(cause) => Err(Doubt::Unusable { readable: history.label(agent.entry), cause }),
        None => Ok(()),
    }
}

/// Why a student has no agent at all. If their instructor could unpack one, that is no grade of 0.
pub(super) fn why_there_is_no_agent(history: &History) -> SubmissionError {
    if let Some(id) = archives(history).last() {
        return Doubt::OnlyUnusable(Unopened::Archive(history.label(id))).into();
    }
    match history.uploads.iter().rev().find_map(|sent| sent.damage.clone()) {
        Some(damage @ Damage::InZip { fault: ZipFault::Unsupported, .. }) => {
            Doubt::OnlyUnusable(Unopened::Damaged(damage)).into()
        }
        Some(damage) => damage.into(),
        None if history.uploads.iter().any(|sent| sent.upload.is_text_or_link) => {
            SubmissionError::TextOrLink
        }
        None => SubmissionError::NoEntry,
    }
}

/// What is wrong with an upload that could hold rules. A video that is too large holds none.
fn damage(sent: &Sent) -> Option<Damage> {
    let name = sent.upload.name_as_path();
    let could_hold_rules = is_archive(name) || is_soar(name) || sent.upload.path.is_dir();
    if could_hold_rules { sent.damage.clone() } else { None }
}

/// The archives that have not been unpacked.
fn archives(history: &History) -> impl Iterator<Item = FileId> {
    (0..history.files.len()).filter(|&id| is_archive(&history.files[id].path))
}

/// Whether a file is what an editor makes of a later `graded` when it is saved in a hurry: an
/// `eater.txt` or an `eater` with rules in it, or an `eater.rtf`.
fn is_misnamed_version(file: &SentFile, graded: &SentFile) -> bool {
    let is_named_alike = is_soar(&graded.path)
        && !is_soar(&file.path)
        && stem(file.name.as_ref()) == stem(graded.name.as_ref());
    let is_later = file.time() >= graded.time() && !Rc::ptr_eq(&file.sent, &graded.sent);
    if !is_named_alike || !is_later || file.bytes == graded.bytes {
        return false;
    }
    has_extension(&file.path, &["rtf"]) || soar_sml::host::is_soar_code(&file.bytes)
}
