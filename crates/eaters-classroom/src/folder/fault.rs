//! What can be wrong with a folder of results.

use std::path::PathBuf;

use crate::error::Error;

/// Why a folder of results, or a file in one, cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum FolderFault {
    /// It has no manifest.
    #[error("this is not a folder of results")]
    NotResults,
    /// It has no manifest, and is not empty.
    #[error("this folder holds other files: name a new or empty one")]
    HoldsOtherFiles,
    /// Its manifest is of this later format.
    #[error("format {0} needs a newer eaters")]
    NewerFormat(u32),
    /// Older results would replace its own.
    #[error("its results come from a newer eaters: use another folder")]
    NewerResults,
    /// Its manifest is not the JSON of one.
    #[error("the file is damaged: {0}")]
    Malformed(serde_json::Error),
    /// Its manifest has been changed.
    #[error("its checksum is wrong: the file is damaged, or needs a newer eaters")]
    WrongChecksum,
    /// Its manifest names a record or a page by something that could lead out of the folder.
    #[error("its manifest is damaged: the name of a record or a page is a path")]
    PathForName,
    /// A record has been changed or cut short.
    #[error("the record is damaged: run the command that made it, which will play it again")]
    DamagedRecord,
    /// A record's cases are not worth what those of this other record are.
    #[error("it offers other points than {}, so one of them is damaged: grade again", .0.display())]
    OtherPoints(PathBuf),
    /// These settings differ from those of the run.
    #[error(
        "its results come from different settings ({}): use another folder, or delete this one",
        .0.join(", ")
    )]
    OtherSettings(Vec<String>),
    /// It is another class's.
    #[error(
        "it has the results of other students or players, which would be lost: use another folder, \
         or delete this one"
    )]
    OtherClass,
    /// It is a shard of other work than this folder is.
    #[error("it had other submissions than {}: run both again", .0.display())]
    OtherSubmissions(PathBuf),
    /// It has a shard whose world or `cmd:` player was not the one that another shard's was. This
    /// file is one that differed.
    #[error(
        "{} in the folder of a `cmd:` program was not the same for every shard. Run them all again. \
         If that file is a log, give it a name that ends in .log",
        .0.as_deref().map_or("a file".into(), |file| eaters_wording::shown(file).to_string_lossy())
    )]
    OtherProgram(Option<PathBuf>),
    /// It is a shard in another format than this folder is.
    #[error("it was played by another release of eaters than {}: run both again", .0.display())]
    OtherRelease(PathBuf),
}

impl FolderFault {
    pub(crate) fn at(self, path: impl Into<PathBuf>) -> Error {
        Error::Folder(path.into(), self)
    }
}
