//! The data of each view. A view that a later feature adds gets a variant here, and a script in `assets/js/views`.

mod arrays;
mod calls;
mod code;
mod file;
mod findings;
mod hits;
mod methods;
mod mutants;
mod mutation;
mod overview;
mod search;
mod siblings;
mod states;
mod suites;

use firsthand_analysis::{DirectCalls, Routes};
use firsthand_mutants::Results;
use serde_json::to_writer;

use crate::context::{ClassPart, Context};

/// Positions are those in the analysis's files, and in the context's grids and test sources.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Page<'a> {
    Site,
    Overview,
    Findings,
    Code,
    Handlers,
    IndirectMethods,
    Mutation(&'a Results),
    Survivors(&'a Results),
    Module(&'a str),
    Package(&'a str),
    File(usize),
    /// Which tests ran each line of a file.
    Hits(usize),
    /// The state machines of a file's classes.
    States(usize),
    Families,
    Family(usize),
    Suites,
    /// The tests in one part of a class.
    Suite(ClassPart),
    /// What they call.
    Calls(ClassPart),
    TestSource(usize),
    Search,
}

impl<'a> Page<'a> {
    pub fn all(context: &Context<'a>) -> Vec<Self> {
        let mut pages =
            vec![Self::Site, Self::Overview, Self::Findings, Self::Code, Self::Families, Self::Suites, Self::Search];
        pages.extend([Self::Handlers, Self::IndirectMethods]);
        if let Some(results) = context.site.mutants {
            pages.extend([Self::Mutation(results), Self::Survivors(results)]);
        }
        pages.extend(context.files_by_module.keys().copied().map(Self::Module));
        pages.extend(context.files_by_package.keys().copied().map(Self::Package));
        for (file, _) in context.files() {
            pages.extend([Self::File(file), Self::Hits(file)]);
            if states::has_any(context, file) {
                pages.push(Self::States(file));
            }
        }
        pages.extend((0..context.grids.len()).map(Self::Family));
        for class in 0..context.index.classes.len() {
            for number in 0..context.parts_of(class) {
                let part = ClassPart { class, number };
                pages.extend([Self::Suite(part), Self::Calls(part)]);
            }
        }
        pages.extend((0..context.test_sources.len()).map(Self::TestSource));
        pages
    }

    /// What the script asks for.
    pub fn name(self, context: &Context<'_>) -> String {
        let path = |file: usize| context.path_of(file);
        let key_of = |part: ClassPart| format!("{}:{}", part.number, context.index.classes[part.class].name);
        match self {
            Self::Site => "site:".to_owned(),
            Self::Overview => "overview:".to_owned(),
            Self::Findings => "findings:".to_owned(),
            Self::Code => "code:".to_owned(),
            Self::Handlers => "handlers:".to_owned(),
            Self::IndirectMethods => "indirect:".to_owned(),
            Self::Mutation(_) => "mutation:".to_owned(),
            Self::Survivors(_) => "survivors:".to_owned(),
            Self::Module(module) => format!("module:{module}"),
            Self::Package(package) => format!("package:{package}"),
            Self::File(file) => format!("file:{}", path(file)),
            Self::Hits(file) => format!("hits:{}", path(file)),
            Self::States(file) => format!("states:{}", path(file)),
            Self::Families => "families:".to_owned(),
            Self::Family(grid) => format!("family:{}", context.grids[grid].supertype),
            Self::Suites => "suites:".to_owned(),
            Self::Suite(part) => format!("suite:{}", key_of(part)),
            Self::Calls(part) => format!("calls:{}", key_of(part)),
            Self::TestSource(source) => format!("testSource:{}", context.test_sources[source].path),
            Self::Search => "search:".to_owned(),
        }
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
            Self::Handlers => to_writer(out, &methods::handlers(context)),
            Self::IndirectMethods => to_writer(out, &methods::indirect(context)),
            Self::Mutation(results) => to_writer(out, &mutation::page(context, results)),
            Self::Survivors(results) => to_writer(out, &mutants::survivors(context, results)),
            Self::Module(module) => to_writer(out, &code::module(context, module)),
            Self::Package(package) => to_writer(out, &code::package(context, package)),
            Self::File(file) => to_writer(out, &file::page(context, routes, file)),
            Self::Hits(file) => to_writer(out, &hits::of_file(context, file)),
            Self::States(file) => to_writer(out, &states::page(context, file)),
            Self::Families => to_writer(out, &siblings::families(context)),
            Self::Family(grid) => to_writer(out, &siblings::family(context, &context.grids[grid])),
            Self::Suites => to_writer(out, &suites::all(context, calls)),
            Self::Suite(part) => to_writer(out, &suites::suite(context, calls, part)),
            Self::Calls(part) => to_writer(out, &calls::page(context, calls, part)),
            Self::TestSource(source) => to_writer(out, &context.test_sources[source].source),
            Self::Search => to_writer(out, &search::index(context)),
        }
    }
}
