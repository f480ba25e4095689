//! Divides the pages of a site among files, and hands those to the caller.

use std::collections::BTreeMap;

use firsthand_analysis::{DirectCalls, Routes};
use rayon::prelude::*;

use crate::context::Context;
use crate::pages::Page;
use crate::site::Site;
use crate::{files, front};

/// A site that is ready to be written.
#[derive(Debug)]
pub struct Pages<'a> {
    context: Context<'a>,
    /// The pages in each data file, by its path.
    by_file: BTreeMap<String, Vec<Page<'a>>>,
}

impl<'a> Site<'a> {
    pub fn pages(self) -> Pages<'a> {
        let context = Context::new(self);
        let bundles = files::bundles(context.paths.len());
        let mut by_file = BTreeMap::<_, Vec<_>>::new();
        for page in Page::all(&context) {
            by_file.entry(files::data_path(&page.name(&context), bundles)).or_default().push(page);
        }
        Pages { context, by_file }
    }
}

impl Pages<'_> {
    /// How many files there will be.
    pub fn count(&self) -> usize {
        self.by_file.len() + front::FILE_COUNT
    }

    /// Hands each file to `write`, from any thread, with its path below the report's folder. The front page is last.
    pub fn write<E: Send>(&self, write: impl Fn(&str, &[u8]) -> Result<(), E> + Sync) -> Result<(), E> {
        let context = &self.context;
        let calls = DirectCalls::new(context.analysis);
        let routes = Routes::new(context.analysis, &calls);
        let stamp = front::stamp(context);
        self.by_file.par_iter().try_for_each(|(path, pages)| {
            let mut script = files::MARK.as_bytes().to_vec();
            for page in pages {
                let name = page.name(context);
                files::add_data(&mut script, &name, &stamp, |out| page.write(context, &calls, &routes, out));
            }
            write(path, &script)
        })?;
        for file in front::files(context, &stamp) {
            write(&file.path, file.text.as_bytes())?;
        }
        Ok(())
    }
}
