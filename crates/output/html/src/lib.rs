//! An analysis as a web site that opens from disk. No I/O: sources come from, and files go to, the caller.
//!
//! There is one page, and the scripts in `assets/` draw every view in it. Browsers let a page from `file://` load
//! scripts but nothing else, so each view's data is a script of its own. `assets/js/types.js` describes them.

mod context;
mod files;
mod front;
mod pages;

use std::collections::BTreeMap;

use firsthand_analysis::{ClassBytes, DirectCalls};
use firsthand_report::{Check, Report};
use rayon::prelude::*;

use crate::context::Context;
pub use crate::files::{FILES, FRONT_PAGE, MARK_LENGTH, is_ours};
pub use crate::pages::Machines;
use crate::pages::Page;

/// What a site is made from. The analysis has to be made with `per_test`.
#[derive(Debug, Clone, Copy)]
pub struct Site<'a> {
    /// The project's name.
    pub name: &'a str,
    pub report: Report<'a>,
    pub check: Option<&'a Check<'a>>,
    pub mutants: Option<&'a firsthand_mutants::Results>,
    /// Those that were analysed.
    pub classes: &'a [ClassBytes],
    pub sources: &'a dyn Sources,
    pub machines: &'a [Machines],
}

pub trait Sources: Sync + std::fmt::Debug {
    /// By its position among the analysis's files.
    fn of_file(&self, file: usize) -> Source;

    /// The files that can be found of these test classes, which are given by binary name.
    fn of_tests(&self, classes: &[&str]) -> Vec<TestSource>;
}

#[derive(Debug, serde::Serialize)]
pub struct Source {
    /// With `\n` at the end of each line.
    pub text: Option<String>,
    /// Why there is no text, or what may be wrong with it.
    pub note: Option<String>,
}

#[derive(Debug)]
pub struct TestSource {
    pub path: String,
    pub classes: Vec<String>,
    pub source: Source,
}

/// A site that is ready to be written.
#[derive(Debug)]
pub struct Pages<'a> {
    context: Context<'a>,
    /// By path: the views in each file, with their names.
    pages: BTreeMap<String, Vec<(String, Page)>>,
}

impl Source {
    pub fn absent(why: String) -> Self {
        Self { text: None, note: Some(why) }
    }
}

impl<'a> Site<'a> {
    pub fn pages(self) -> Pages<'a> {
        let context = Context::new(self);
        let (mut pages, bundles) = (BTreeMap::<_, Vec<_>>::new(), files::bundles(context.paths.len()));
        for page in Page::all(&context) {
            let name = page.name(&context);
            pages.entry(files::data_path(&name, bundles)).or_default().push((name, page));
        }
        Pages { pages, context }
    }
}

impl Pages<'_> {
    /// How many files there will be.
    pub fn count(&self) -> usize {
        self.pages.len() + front::FILE_COUNT
    }

    /// Hands each file to `write`, from any thread, with its path below the report's folder. The front page is last.
    pub fn write<E: Send>(&self, write: impl Fn(&str, &[u8]) -> Result<(), E> + Sync) -> Result<(), E> {
        let (context, site) = (&self.context, &self.context.site);
        let calls = DirectCalls::new(site.report.analysis);
        let routes = firsthand_analysis::Routes::new(site.report.analysis, &calls, site.classes);
        let stamp = front::stamp(context);
        self.pages.par_iter().try_for_each(|(path, pages)| {
            let mut script = files::MARK.as_bytes().to_vec();
            for (name, page) in pages {
                files::add_data(&mut script, (name, &stamp), |out| page.write(context, &calls, &routes, out));
            }
            write(path, &script)
        })?;
        front::files(context, &stamp).iter().try_for_each(|(path, text)| write(path, text.as_bytes()))
    }
}
