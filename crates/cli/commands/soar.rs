//! `eaters soar`.

use std::path::PathBuf;

use clap::builder::PossibleValuesParser;
use soar_sml::Library;

use crate::{
    failure::{Result, Verdict},
    host::{SoarFlag, version_of},
    output,
};

const EXAMPLES: &str = "\
Examples:
  eaters soar status
  eaters soar install --version 9.6.3
  eaters soar install --from soar_sml-9.6.5-cp35-abi3-win_amd64.whl";

/// Say which Soar is used, or install one.
#[derive(clap::Subcommand)]
#[command(after_help = EXAMPLES)]
pub(crate) enum Soar {
    /// Say which Soar would be used, without downloading anything.
    Status,
    /// Put Soar in the cache now, rather than when it is first needed.
    Install {
        /// A soar_sml wheel from PyPI, for a machine without a network.
        #[arg(long, value_name = "WHEEL", conflicts_with = "version")]
        from: Option<PathBuf>,
        /// The version to download.
        #[arg(long, value_name = "V", default_value = Library::DEFAULT_VERSION)]
        #[arg(value_parser = PossibleValuesParser::new(Library::VERSIONS))]
        version: String,
    },
}

impl Soar {
    pub(crate) fn run(self, soar: &SoarFlag) -> Result<Verdict> {
        let locator = soar.locator();
        let library = match self {
            Self::Status => locator.locate()?,
            Self::Install { from: Some(wheel), .. } => locator.install_wheel(wheel)?,
            Self::Install { version, .. } => {
                locator.install(&version, |download| output::note(download))?
            }
        };
        let version = version_of(&library)?;
        let path = library.path().display();
        output::print(format_args!("Soar {version} at {path} ({})", library.origin()))?;
        Ok(Verdict::Passed)
    }
}
