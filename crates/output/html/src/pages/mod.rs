//! The data of each view. A view that a later feature adds gets a variant here, and a script in `assets/js/views`.

mod code;
mod file;
mod findings;
mod hits;
mod mutants;
mod overview;
mod search;
mod siblings;
mod states;
mod tests;

use firsthand_analysis::{DirectCalls, Routes};
use serde_json::to_writer;

pub use self::states::Machines;
use crate::context::Context;

/// Positions are those in the analysis's packages and files, and in the context's grids, roster and test sources.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Page {
    Site,
    Overview,
    Findings,
    Code,
    Package(usize),
    File(usize),
    /// Which tests ran each line of a file.
    Hits(usize),
    /// The state machines of a file's classes.
    States(usize),
    Families,
    Family(usize),
    Suites,
    /// The tests in one part of a class.
    Suite(usize, usize),
    /// What they call.
    Calls(usize, usize),
    TestSource(usize),
    Search,
}

impl Page {
    pub fn all(context: &Context<'_>) -> Vec<Self> {
        let mut pages =
            vec![Self::Site, Self::Overview, Self::Findings, Self::Code, Self::Families, Self::Suites, Self::Search];
        pages.extend(code::packages(context).map(|(at, _)| Self::Package(at)));
        pages.extend(context.files().flat_map(|(file, _)| [Self::File(file), Self::Hits(file)]));
        let files = context.files().map(|(file, _)| file);
        pages.extend(files.filter(|file| states::in_file(context, *file).next().is_some()).map(Self::States));
        pages.extend((0..context.grids.len()).map(Self::Family));
        for class in 0..context.roster.classes.len() {
            pages.extend(
                (0..context.parts_of(class)).flat_map(|part| [Self::Suite(class, part), Self::Calls(class, part)]),
            );
        }
        pages.extend((0..context.test_sources.len()).map(Self::TestSource));
        pages
    }

    /// What the script asks for.
    pub fn name(self, context: &Context<'_>) -> String {
        let path = |file: usize| context.paths[file].as_deref().unwrap_or_default();
        let (kind, key) = match self {
            Self::Site => ("site", ""),
            Self::Overview => ("overview", ""),
            Self::Findings => ("findings", ""),
            Self::Code => ("code", ""),
            Self::Package(at) => ("package", &*context.analysis.packages[at].name),
            Self::File(file) => ("file", path(file)),
            Self::Hits(file) => ("hits", path(file)),
            Self::States(file) => ("states", path(file)),
            Self::Families => ("families", ""),
            Self::Family(at) => ("family", context.grids[at].supertype),
            Self::Suites => ("suites", ""),
            Self::Suite(at, part) => return format!("suite:{part}:{}", context.roster.classes[at].0),
            Self::Calls(at, part) => return format!("calls:{part}:{}", context.roster.classes[at].0),
            Self::TestSource(at) => ("testSource", &*context.test_sources[at].path),
            Self::Search => ("search", ""),
        };
        format!("{kind}:{key}")
    }

    pub fn write(
        self,
        context: &Context<'_>,
        calls: &DirectCalls<'_>,
        routes: &Routes<'_>,
        out: &mut Vec<u8>,
    ) -> serde_json::Result<()> {
        match self {
            Self::Site => to_writer(out, &overview::site(context)),
            Self::Overview => to_writer(out, &overview::overview(context)),
            Self::Findings => to_writer(out, &findings::best(context, usize::MAX)),
            Self::Code => to_writer(out, &code::all(context)),
            Self::Package(at) => to_writer(out, &code::package(context, at)),
            Self::File(at) => to_writer(out, &file::page(context, routes, at)),
            Self::Hits(at) => to_writer(out, &hits::of_file(context, at)),
            Self::States(at) => to_writer(out, &states::page(context, at)),
            Self::Families => to_writer(out, &siblings::families(context)),
            Self::Family(at) => to_writer(out, &siblings::family(context, &context.grids[at])),
            Self::Suites => to_writer(out, &tests::suites(context, calls)),
            Self::Suite(at, part) => to_writer(out, &tests::suite(context, calls, at, part)),
            Self::Calls(at, part) => to_writer(out, &tests::calls(context, calls, at, part)),
            Self::TestSource(at) => to_writer(out, &context.test_sources[at].source),
            Self::Search => to_writer(out, &search::index(context)),
        }
    }
}
