//! Recognises code that is not the product: benchmarks, examples, test support, generated code and start-up.

use rustc_hash::FxHashMap;

use crate::{Class, Minor, camel_case_words, names};

/// As the name of a package or folder, or a part of that between hyphens.
#[rustfmt::skip]
const FOLDERS: &[(Minor, &[&str])] = &[
    (Minor::Benchmark, &["benchmark", "benchmarks", "bench", "jmh", "perf", "microbench", "microbenchmarks"]),
    (Minor::Example, &[
        "example", "examples", "sample", "samples", "demo", "demos", "tutorial", "playground", "sampledata", "demodata", "dev",
    ]),
    (Minor::TestSupport, &[
        "test", "tests", "testing", "testkit", "testutil", "testutils", "testsupport", "testfixtures", "fixtures", "mock",
        "mocks", "testdata",
    ]),
    (Minor::Generated, &["generated"]),
];
const FIRST_WORDS: &[(Minor, &[&str])] = &[(Minor::TestSupport, &["Mock", "Fake", "Stub", "Dummy"])];
const LAST_WORDS: &[(Minor, &[&str])] = &[
    (Minor::Benchmark, &["Benchmark", "Benchmarks"]),
    (Minor::Example, &["Example", "Examples", "Demo"]),
    (Minor::StartUp, &["Seeder", "Initializer", "Bootstrap", "Populator"]),
    (Minor::TestSupport, &["Fixture", "Fixtures"]),
];

/// Gives each class the purpose that its names show, and that of the code around it. `path_of` gives the path of its
/// source within the project.
pub(crate) fn assign<'p>(classes: &mut [Class], path_of: impl Fn(&Class) -> Option<&'p str>) {
    let reported: Vec<_> = (0..classes.len()).filter(|at| classes[*at].is_reported()).collect();
    let words: Vec<_> = reported.iter().map(|at| telling_words(&classes[*at], path_of(&classes[*at]))).collect();
    // A word that most classes have, as `samples` in the package of a sample application, names the product itself.
    let mut classes_with = FxHashMap::<&str, usize>::default();
    for word in words.iter().flatten() {
        *classes_with.entry(word.text).or_default() += 1;
    }
    for (&at, words) in reported.iter().zip(&words) {
        let rare = words.iter().find(|word| 2 * classes_with[word.text] <= reported.len());
        // A class sorts after the one around it.
        let purpose = rare.map(|word| word.purpose).or_else(|| inherited(classes, at));
        let outline = &mut classes[at].outline;
        outline.purpose = outline.purpose.or(purpose);
    }
    spread_over_untested_roots(classes);
}

#[derive(PartialEq)]
struct Word {
    text: &'static str,
    purpose: Minor,
}

fn telling_words(class: &Class, path: Option<&str>) -> Vec<Word> {
    let look_up = |table: &[(Minor, &[&'static str])], wanted: &str| {
        table.iter().find_map(|(purpose, words)| {
            Some(Word { text: words.iter().find(|word| word.eq_ignore_ascii_case(wanted))?, purpose: *purpose })
        })
    };
    let domain =
        ["com.example", "org.example", "dev."].into_iter().find_map(|domain| class.package().strip_prefix(domain));
    let packages = domain.unwrap_or(class.package()).split('.');
    let depth = class.name.split('.').count();
    let folders = path.into_iter().flat_map(|path| path.rsplit('/').skip(depth)).flat_map(|folder| folder.split('-'));
    let name = camel_case_words(names::outermost(&class.name).trim_end_matches("Kt"));

    let mut words: Vec<_> = packages.chain(folders).filter_map(|folder| look_up(FOLDERS, folder)).collect();
    words.extend(name.first().and_then(|word| look_up(FIRST_WORDS, word)));
    words.extend(name.last().and_then(|word| look_up(LAST_WORDS, word)));
    // `SampleDataGenerator` and `DemoDataLoader`, but not `SampleRate`.
    let is_of_data = name.get(1).is_some_and(|second| *second == "Data");
    words.extend(name.first().filter(|_| is_of_data).and_then(|word| look_up(FOLDERS, word)));
    words.sort_by_key(|word| word.text);
    words.dedup();
    words
}

fn inherited(classes: &[Class], inner: usize) -> Option<Minor> {
    let nesting = classes[inner].outline.nesting.as_ref()?;
    let outer = &classes[classes.binary_search_by(|class| class.name.cmp(&nesting.outer)).ok()?];
    let around = outer.methods.iter().find(|method| Some(method.name()) == nesting.in_method.as_deref());
    outer.outline.purpose.or(around.and_then(|method| method.body.purpose))
}

/// In a module without tests that is mostly benchmarks or examples, the other classes serve those.
fn spread_over_untested_roots(classes: &mut [Class]) {
    let mut by_root = FxHashMap::<usize, Vec<&mut Class>>::default();
    for class in classes.iter_mut().filter(|class| class.is_reported()) {
        by_root.entry(class.outline.root).or_default().push(class);
    }
    for mut of_root in by_root.into_values().filter(|of_root| !of_root.iter().any(|class| class.has_run())) {
        let count = |purpose: &Minor| of_root.iter().filter(|class| class.outline.purpose == Some(*purpose)).count();
        let prevailing =
            [Minor::Benchmark, Minor::Example].into_iter().find(|purpose| 2 * count(purpose) > of_root.len());
        for class in &mut of_root {
            class.outline.purpose = class.outline.purpose.or(prevailing);
        }
    }
}
