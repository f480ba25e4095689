//! The reports that both `report` and `check` can write.

use std::env;
use std::path::{Path, PathBuf};

use firsthand_html::{FRONT_PAGE, Site};
use firsthand_report::{Check, Markdown, Report, write_csv, write_lcov, write_sarif};

use super::folder::Folder;
use crate::output;
use crate::progress::Progress;
use firsthand_analyze::Study;
use firsthand_analyze::inputs::Inputs;
use firsthand_analyze::sources::OnDisk;
use firsthand_project::paths::shown;
use firsthand_worker::Result;

#[derive(Debug, Default, clap::Args)]
pub struct Formats {
    /// Write the HTML report into this folder, as index.html and firsthand-files/
    #[arg(long, value_name = "DIR")]
    html: Option<PathBuf>,
    /// Write the findings as SARIF 2.1.0, for code scanning
    #[arg(long, value_name = "FILE")]
    sarif: Option<PathBuf>,
    /// Write a pull-request comment or job summary
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
    /// Write line, branch and method coverage as an LCOV tracefile
    #[arg(long, value_name = "FILE")]
    lcov: Option<PathBuf>,
    /// Add each test's lines to the tracefile, under its name
    #[arg(long, requires = "lcov")]
    lcov_test_names: bool,
    /// Write one row for each method
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
}

impl Formats {
    pub fn html_only(html: Option<PathBuf>) -> Self {
        Self { html, ..Self::default() }
    }

    pub fn has_html(&self) -> bool {
        self.html.is_some()
    }

    /// Every file that the user named.
    pub fn files(&self) -> Vec<PathBuf> {
        let page = self.html.as_ref().map(|folder| folder.join(FRONT_PAGE));
        [&page, &self.sarif, &self.markdown, &self.lcov, &self.csv].into_iter().flatten().cloned().collect()
    }

    /// Whether the analysis has to keep the lines of each test.
    pub fn needs_per_test(&self) -> bool {
        self.html.is_some() || self.lcov_test_names
    }

    /// The page to open, as the user would type it here.
    pub fn front_page(&self) -> Option<String> {
        self.html.as_ref().map(|folder| shown(&folder.join(FRONT_PAGE)))
    }

    /// With `check`, the HTML and the Markdown also say what came of the rules.
    pub fn write(&self, inputs: &Inputs, study: &Study<'_>, check: Option<&Check<'_>>) -> Result<()> {
        let (analysis, notices) = (&study.analysis, &study.notices[..]);
        let paths = study.paths_from(repository_of(&inputs.root));
        let report = Report { analysis, paths: &paths, notices };
        let write = |file: &Option<PathBuf>, content: &dyn Fn(&mut dyn std::io::Write) -> std::io::Result<()>| {
            let _progress = file.as_ref().filter(|file| !output::is_stdout(file)).map(|_| Progress::waiting("Writing"));
            file.iter().try_for_each(|file| output::write(file, content))
        };
        write(&self.sarif, &|mut out| write_sarif(&report, &mut out))?;
        write(&self.markdown, &|mut out| {
            Markdown { report, check, link_base: link_base().as_deref() }.write(&mut out)
        })?;
        write(&self.lcov, &|mut out| write_lcov(&report, self.lcov_test_names, &mut out))?;
        write(&self.csv, &|mut out| write_csv(&report, &mut out))?;

        let Some(path) = &self.html else { return Ok(()) };
        let folder = Folder::open(path)?;
        let site = Site {
            name: &inputs.root.file_name().unwrap_or_default().to_string_lossy(),
            report: Report { analysis, paths: &study.paths_from(&inputs.root), notices },
            check,
            mutants: study.mutants.as_ref(),
            classes: &inputs.classes,
            sources: &OnDisk { inputs, study },
            machines: &crate::commands::states::store::load(inputs, analysis),
        };
        let preparing = Progress::waiting("Preparing the HTML report");
        let pages = site.pages();
        drop(preparing);
        let progress = Progress::counted("Writing the HTML report", pages.count());
        pages.write(|name, bytes| folder.write(name, bytes).inspect(|()| progress.tick()))?;
        folder.remove_stale()
    }
}

/// Code scanning and coverage services want paths from the top of the checkout. In a worktree `.git` is a file.
fn repository_of(project: &Path) -> &Path {
    project.ancestors().find(|folder| folder.join(".git").exists()).unwrap_or(project)
}

/// Where the files of this commit can be read, on GitHub Actions and GitLab CI.
fn link_base() -> Option<String> {
    let get = |name| env::var(name).ok().filter(|value| !value.is_empty());
    let github =
        || Some(format!("{}/{}/blob/{}/", get("GITHUB_SERVER_URL")?, get("GITHUB_REPOSITORY")?, get("GITHUB_SHA")?));
    github().or_else(|| Some(format!("{}/-/blob/{}/", get("CI_PROJECT_URL")?, get("CI_COMMIT_SHA")?)))
}
