//! Many small projects as one, in two versions, each compiled and recorded once.
//!
//! A case starts with `=== its_package: TheClasses ThatMustRun`. Its application follows, and after each `---` a file of
//! tests. `[[old~new]]` is what differs. The classes named `…Test` are started, in the order of their names.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use firsthand_changes::{Changes, Classes, Selection, select};
use firsthand_classfile::ClassName;
use firsthand_rundata::{Meaning, Outcome, Run, Scope, ScopeKind};
use firsthand_testkit::{Project, files, maven};

const COMMON_IMPORTS: &str = "import java.util.*; import java.util.function.*; import java.lang.annotation.*;";

#[derive(Clone, Copy, PartialEq)]
pub enum JUnit {
    Four,
    Five,
}

pub struct Case {
    pub package: String,
    pub expected: BTreeSet<String>,
    files: Vec<String>,
}

/// By the path of each file.
#[derive(Clone, Default)]
pub struct ClassFiles {
    application: BTreeMap<String, Vec<u8>>,
    tests: BTreeMap<String, Vec<u8>>,
}

pub struct Version {
    pub classes: ClassFiles,
    /// Of all the tests.
    pub run: Run,
}

pub struct Subject {
    pub cases: Vec<Case>,
    pub old: Version,
    pub new: Version,
}

pub fn fixture(name: &str) -> String {
    files::read(&Path::new("tests/fixtures").join(name))
}

impl Subject {
    pub fn new(text: &str, junit: JUnit) -> Self {
        let cases: Vec<_> = text.split("=== ").skip(1).map(Case::parse).collect();
        let (old, new) = std::thread::scope(|threads| {
            let old = threads.spawn(|| Version::new(&cases, junit, 0));
            let new = Version::new(&cases, junit, 1);
            (old.join().unwrap(), new)
        });
        Self { cases, old, new }
    }

    /// The old class files, but the new ones of one case.
    pub fn with_change(&self, case: &Case) -> ClassFiles {
        let mix = |old: &BTreeMap<String, Vec<u8>>, new: &BTreeMap<String, Vec<u8>>| {
            let unchanged = old.iter().filter(|(path, _)| !case.has(path));
            let changed = new.iter().filter(|(path, _)| case.has(path));
            unchanged.chain(changed).map(|(path, bytes)| (path.clone(), bytes.clone())).collect()
        };
        ClassFiles {
            application: mix(&self.old.classes.application, &self.new.classes.application),
            tests: mix(&self.old.classes.tests, &self.new.classes.tests),
        }
    }
}

impl Case {
    fn parse(text: &str) -> Self {
        let (head, body) = text.split_once('\n').unwrap();
        let (package, expected) = head.split_once(':').unwrap();
        Self {
            package: package.to_owned(),
            expected: expected.split_whitespace().map(|class| format!("{package}.{class}")).collect(),
            files: body.split("---\n").map(str::to_owned).collect(),
        }
    }

    /// Whether a class name or a path is in its package.
    pub fn has(&self, name: &str) -> bool {
        name.strip_prefix(&self.package).is_some_and(|rest| rest.starts_with(['.', '/']))
    }

    pub fn selected(&self, selection: &Selection) -> BTreeSet<String> {
        due(selection).into_iter().filter(|class| self.has(class)).collect()
    }
}

impl Version {
    fn new(cases: &[Case], junit: JUnit, side: usize) -> Self {
        let (libraries, imports) = match junit {
            JUnit::Four => (
                maven::junit4(),
                "import org.junit.*; import org.junit.runner.*; import org.junit.runners.*; import static org.junit.Assert.*;",
            ),
            JUnit::Five => {
                (maven::junit5(), "import org.junit.jupiter.api.*; import static org.junit.jupiter.api.Assertions.*;")
            }
        };
        // For Java 8 javac makes accessors.
        let mut builder = Project::builder().libraries(libraries).javac_options(&["--release", "8"]);
        for Case { package, files, .. } in cases {
            let head = format!("package {package}; {COMMON_IMPORTS}");
            builder = builder.main(&format!("{package}/Main.java"), &format!("{head}\n{}", one_side(&files[0], side)));
            for text in files[1..].iter().map(|text| one_side(text, side)) {
                let name =
                    text.split_once("public class ").and_then(|(_, rest)| rest.split(' ').next()).unwrap_or("Tests");
                builder = builder.test(&format!("{package}/{name}.java"), &format!("{head} {imports}\n{text}"));
            }
        }
        Self::record(&builder.compile(), junit)
    }

    pub fn record(project: &Project, junit: JUnit) -> Self {
        let classes =
            ClassFiles { application: read_classes(&project.classes()), tests: read_classes(&project.test_classes()) };
        let started: Vec<_> = classes
            .tests
            .keys()
            .filter_map(|path| path.strip_suffix("Test.class"))
            .map(|name| format!("{}Test", name.replace('/', ".")))
            .collect();
        let started: Vec<_> = started.iter().map(String::as_str).collect();
        let recording = project.prepare();
        let jvm = recording.jvm().after(["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]);
        let outcome = if junit == JUnit::Four { jvm.junit4(&started) } else { jvm.junit5(&started) }.run();
        let [file] = &files::with_extension(recording.data(), "fhrun")[..] else {
            panic!("not one run file: {outcome}")
        };
        Self { classes, run: Run::read(&fs::read(file).unwrap()).unwrap() }
    }

    /// The classes with a test that failed.
    pub fn failed(&self) -> BTreeSet<String> {
        let outermost = firsthand_changes::outermost_classes(&self.run, |name| name.ends_with("Test"));
        let failed = self.run.scopes.iter().zip(outermost).filter(|((scope, _), _)| scope.outcome == Outcome::Failed);
        failed.filter_map(|(_, class)| class.map(String::from)).collect()
    }
}

pub fn one_side(text: &str, side: usize) -> String {
    let mut pieces = text.split("[[");
    let mut chosen = pieces.next().unwrap().to_owned();
    for piece in pieces {
        let (choice, rest) = piece.split_once("]]").unwrap();
        chosen.extend([choice.split('~').nth(side).unwrap(), rest]);
    }
    chosen
}

fn read_classes(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let name = |file: &Path| file.strip_prefix(folder).unwrap().to_string_lossy().replace('\\', "/");
    files::with_extension(folder, "class").iter().map(|file| (name(file), fs::read(file).unwrap())).collect()
}

impl ClassFiles {
    pub fn borrowed(&self) -> Classes<'_> {
        Classes {
            application: self.application.values().map(Vec::as_slice).collect(),
            tests: self.tests.values().map(Vec::as_slice).collect(),
        }
    }
}

pub fn changes<'a>(old: &'a ClassFiles, new: &'a ClassFiles, runs: &'a [Run], due: &'a [ClassName]) -> Changes<'a> {
    Changes {
        old: old.borrowed(),
        new: new.borrowed(),
        runs,
        has_changed: &|_| false,
        has_changed_apart_from_classes: &|_| false,
        everything: None,
        due,
    }
}

/// The carried runs go through their file format.
pub fn selection(old: &ClassFiles, new: &ClassFiles, runs: &[Run], due: &[ClassName]) -> Selection {
    let mut selection = select(&changes(old, new, runs, due));
    for run in &mut selection.carried {
        *run = Run::read(&run.to_bytes().unwrap()).unwrap();
    }
    selection
}

pub fn due(selection: &Selection) -> BTreeSet<String> {
    selection.classes.iter().filter(|class| class.reason.is_some()).map(|class| class.name.to_string()).collect()
}

/// What each of the wanted scopes hit, in words that do not depend on the numbers of one run. Each starts with its class.
pub fn hits(runs: &[Run], is_wanted: impl Fn(&Scope) -> bool) -> BTreeMap<String, BTreeSet<String>> {
    let mut hits = BTreeMap::<_, BTreeSet<_>>::new();
    for run in runs {
        let meanings = run.meanings();
        let describe = |probe: &u32| match meanings.of(*probe) {
            Some(Meaning::Planned { class, probe }) => {
                format!("{} {:?} probe {probe}", run.classes[class].name, run.classes[class].id)
            }
            Some(Meaning::Call(call)) => {
                let call = &run.calls[call];
                format!(
                    "{} {} line {:?} calls {:?} on {:?}",
                    call.caller.class, call.caller.name, call.line, call.callees, call.receiver
                )
            }
            Some(Meaning::Inlined(line)) => {
                format!("{} inlined line {}", run.inlined[line].class, run.inlined[line].line)
            }
            Some(Meaning::InlinedProbes(probes)) => {
                let probes = &run.inlined_probes[probes];
                format!("{} {} inlined probes {:?}", probes.class, probes.class_id, probes.planned)
            }
            other => format!("{other:?}"),
        };
        for (scope, set) in run.scopes.iter().filter(|(scope, _)| is_wanted(scope)) {
            let probes = set.iter().flat_map(|set| &run.hit_sets[*set]);
            hits.entry(format!("{} {}", scope.class, scope.name)).or_default().extend(probes.map(describe));
        }
    }
    hits
}

/// The probes of a case's application that the wanted scopes hit.
pub fn coverage(runs: &[Run], case: &Case, is_wanted: impl Fn(&Scope) -> bool) -> BTreeSet<String> {
    hits(runs, is_wanted).into_values().flatten().filter(|hit| case.has(hit) && hit.contains(" probe ")).collect()
}

pub fn is_test_of(case: &Case, scope: &Scope) -> bool {
    scope.kind == ScopeKind::Test && case.has(&scope.class)
}
