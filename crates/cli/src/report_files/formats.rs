//! The options under the heading "Reports", and the writing of their files.

use std::path::{Path, PathBuf};

use firsthand_html::{FRONT_PAGE, Site};
use firsthand_load::Analysed;
use firsthand_load::inputs::Inputs;
use firsthand_load::sources::OnDisk;
use firsthand_project::paths::shown;
use firsthand_report::{Check, Report};
use firsthand_worker::Result;

use super::html_folder::HtmlFolder;
use super::listed::ListedFormats;
use crate::progress::Progress;

#[derive(Debug, Default, clap::Args)]
pub struct Formats {
    /// Write the HTML report into this folder, as index.html and firsthand-files/
    #[arg(long, value_name = "DIR")]
    html: Option<PathBuf>,
    #[command(flatten)]
    listed: ListedFormats,
}

impl Formats {
    pub fn html_only(html: Option<PathBuf>) -> Self {
        Self { html, ..Self::default() }
    }

    /// Every file that the user named.
    pub fn files(&self) -> Vec<PathBuf> {
        let page = self.html.as_ref().map(|folder| folder.join(FRONT_PAGE));
        page.iter().chain(self.listed.files()).cloned().collect()
    }

    /// Whether the analysis has to keep the lines of each test.
    pub fn needs_per_test(&self) -> bool {
        self.html.is_some() || self.listed.needs_per_test()
    }

    /// The page to open, as the user would type it here.
    pub fn front_page(&self) -> Option<String> {
        self.html.as_ref().map(|folder| shown(&folder.join(FRONT_PAGE)))
    }

    /// With `check`, the HTML and the Markdown also say what came of the rules.
    pub fn write(&self, inputs: &Inputs, analysed: &Analysed<'_>, check: Option<&Check<'_>>) -> Result<()> {
        self.listed.write(&inputs.root, analysed, check)?;
        if let Some(folder) = &self.html {
            write_html(folder, inputs, analysed, check)?;
        }
        Ok(())
    }
}

fn write_html(folder: &Path, inputs: &Inputs, analysed: &Analysed<'_>, check: Option<&Check<'_>>) -> Result<()> {
    let folder = HtmlFolder::open(folder)?;
    let analysis = &analysed.analysis;
    let site = Site {
        name: &inputs.root.file_name().unwrap_or_default().to_string_lossy(),
        report: Report { analysis, paths: &analysed.paths_from(&inputs.root), notices: &analysed.notices },
        check,
        mutants: analysed.mutants.as_ref(),
        sources: &OnDisk { inputs, analysed },
        machines: &firsthand_states::load_stored(inputs, analysis),
    };
    let preparing = Progress::waiting("Preparing the HTML report");
    let pages = site.pages();
    drop(preparing);
    let progress = Progress::counted("Writing the HTML report", pages.count());
    pages.write(|name, bytes| folder.write(name, bytes).inspect(|()| progress.tick()))?;
    folder.remove_stale()
}
