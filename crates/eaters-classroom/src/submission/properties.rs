//! Random students, who edit an agent and send parts of it in any packing and order.

use std::{collections::BTreeMap, path::PathBuf};

use proptest::{prelude::*, test_runner::RngSeed};

use super::{
    Handout, SubmissionError, Work,
    history::{History, Opened},
    names::Site,
    paths::{file_name, with_slashes},
    reader::Unpacked,
    upload::Upload,
};

/// The files of the student's agent, and what each sources. The first is the entry.
const PROJECT: [(&str, &str); 4] = [
    ("eater.soar", "source rules.soar\nsource lib/moves.soar"),
    ("rules.soar", "source ../shared/defaults.soar"),
    ("lib/moves.soar", ""),
    ("../shared/defaults.soar", ""),
];

/// One visit to the site, at which the student has edited the files that they send.
#[derive(Clone, Debug)]
struct Visit {
    sends: [bool; PROJECT.len()],
    packing: Packing,
    /// Whether the files are sent from last to first.
    is_reversed: bool,
    has_answers: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Packing {
    Loose,
    ZipOfFolder,
    ZipOfFiles,
}

fn visits() -> impl Strategy<Value = Vec<Visit>> {
    let packings = [Packing::Loose, Packing::ZipOfFolder, Packing::ZipOfFiles];
    let parts =
        (any::<[bool; 4]>(), proptest::sample::select(packings.to_vec()), any::<[bool; 2]>());
    let visit = parts.prop_map(|(sends, packing, [is_reversed, has_answers])| Visit {
        sends,
        packing,
        is_reversed,
        has_answers,
    });
    proptest::collection::vec(visit, 1..6)
}

fn text(file: usize, visit: usize) -> String {
    format!("{}\nsp {{file{file}*visit{visit}}}", PROJECT[file].1)
}

/// A student's uploads, with Canvas's numbers and its names for files that are sent again.
#[derive(Default)]
struct Download {
    opened: Vec<Opened>,
    times_used: BTreeMap<String, usize>,
    /// The last visit at which each file was sent.
    last_visits: BTreeMap<usize, usize>,
}

impl Download {
    /// The visits from `deadline` on are late.
    fn of(visits: &[Visit], deadline: usize) -> Self {
        let mut download = Self::default();
        for (number, visit) in visits.iter().enumerate() {
            let is_late = number >= deadline;
            let mut files: Vec<_> = (0..PROJECT.len()).filter(|&file| visit.sends[file]).collect();
            if visit.is_reversed {
                files.reverse();
            }
            download.last_visits.extend(files.iter().map(|&file| (file, number)));
            let mut zipped = Vec::new();
            for file in files {
                let path = PathBuf::from(PROJECT[file].0);
                let is_outside = path.starts_with("..");
                if visit.packing == Packing::ZipOfFolder {
                    zipped.push((
                        path_clean::clean(PathBuf::from("lab").join(path)),
                        text(file, number),
                    ));
                } else if visit.packing == Packing::ZipOfFiles && !is_outside {
                    zipped.push((path, text(file, number)));
                } else {
                    download.send_loose(&file_name(&path), text(file, number), is_late);
                }
            }
            download.send_zip(zipped, is_late);
            if visit.has_answers {
                download.send_loose("answers.txt", format!("Try {number}."), is_late);
            }
        }
        download
    }

    fn upload(&mut self, name: &str, is_late: bool) -> Upload {
        let times_used = self.times_used.entry(name.to_owned()).or_default();
        let name = match *times_used {
            0 => name.to_owned(),
            copy => name.replacen('.', &format!("-{copy}."), 1),
        };
        *times_used += 1;
        Upload { number: 1 + self.opened.len() as u64, is_late, ..Upload::plain(name.into()) }
    }

    fn send_loose(&mut self, name: &str, text: String, is_late: bool) {
        let upload = self.upload(name, is_late);
        let file = Unpacked::new(upload.path.clone(), upload.path.clone(), text.into());
        self.opened.push((upload, Ok(vec![file])));
    }

    fn send_zip(&mut self, files: Vec<(PathBuf, String)>, is_late: bool) {
        if !files.is_empty() {
            let upload = self.upload("work.zip", is_late);
            let folder = upload.path.with_extension("");
            let unpacked = |(path, text): (PathBuf, String)| {
                Unpacked::new(folder.join(&path), path, text.into())
            };
            let files = files.into_iter().map(unpacked).collect();
            self.opened.push((upload, Ok(files)));
        }
    }

    fn is_whole(&self) -> bool {
        self.last_visits.len() == PROJECT.len()
    }

    /// The latest text of each file.
    fn latest(&self) -> Vec<String> {
        self.last_visits.iter().map(|(&file, &visit)| text(file, visit)).collect()
    }

    fn graded(&self, site: Site, wanted: Option<&str>) -> Result<Work, SubmissionError> {
        Work::latest(
            &History::new(self.opened.clone(), Some(site), wanted),
            wanted,
            &Handout::default(),
        )
    }
}

/// The text that Soar would find for each file of the project.
fn loaded(work: &Work) -> Vec<String> {
    let text_at = |(place, _): &(&str, &str)| {
        let path = path_clean::clean(work.files.entry.with_file_name(place));
        work.files.by_path.get(&path).map(|bytes| String::from_utf8_lossy(bytes).into_owned())
    };
    PROJECT.iter().filter_map(text_at).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_latest_version_of_each_file_is_graded(visits in visits(), is_named: bool) {
        let download = Download::of(&visits, usize::MAX);
        prop_assume!(download.is_whole());
        let work = download.graded(Site::Canvas, is_named.then_some("eater.soar"))?;
        prop_assert_eq!(loaded(&work), download.latest());
        prop_assert!(work.argument.ends_with("eater.soar"));
        prop_assert!(work.account.unused.is_empty() && work.account.advice.is_none());
        let is_resent = |file: usize| visits.iter().filter(|visit| visit.sends[file]).count() > 1;
        prop_assert_eq!(work.account.notes.is_empty(), !(0..PROJECT.len()).any(is_resent));
    }

    #[test]
    fn work_is_late_only_if_a_graded_file_is(visits in visits(), deadline in 0..6_usize) {
        let download = Download::of(&visits, deadline);
        prop_assume!(download.is_whole());
        let is_late = download.last_visits.values().any(|&visit| visit >= deadline);
        prop_assert_eq!(download.graded(Site::Canvas, None)?.is_late, is_late);
    }

    #[test]
    fn no_file_is_put_outside_the_folder(visits in visits()) {
        if let Ok(work) = Download::of(&visits, usize::MAX).graded(Site::Canvas, None) {
            prop_assert!(work.files.by_path.contains_key(&work.files.entry));
            prop_assert!(work.files.by_path.keys().all(|path| !with_slashes(path).contains("..")));
        }
    }

    /// Moodle tells no order, so two different versions of a file are never chosen between.
    #[test]
    fn without_an_order_nothing_is_guessed(visits in visits()) {
        let mut download = Download::of(&visits, usize::MAX);
        prop_assume!(download.is_whole());
        for (index, (upload, _)) in download.opened.iter_mut().enumerate() {
            upload.number = 0;
            upload.download = index.to_string();
            upload.name = upload.earlier_names().last().unwrap_or_default();
        }
        let is_resent = |file: usize| visits.iter().filter(|visit| visit.sends[file]).count() > 1;
        let graded = download.graded(Site::Moodle, None);
        if (0..PROJECT.len()).any(is_resent) {
            prop_assert!(matches!(graded, Err(SubmissionError::Ambiguous(_))), "{graded:?}");
        } else {
            prop_assert_eq!(loaded(&graded?), download.latest());
        }
    }
}
