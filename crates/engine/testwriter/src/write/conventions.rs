//! The framework and the style for tests that are written from nothing.

use std::path::PathBuf;

use firsthand_analysis::{Analysis, ScopeRef};
use firsthand_classfile::ClassName;
use firsthand_project::Project;
use firsthand_rundata::{Framework, Scope};
use firsthand_worker::{Compiler, Error, Result, Starter};

use super::class::test_annotation;
use super::style::Style;
use crate::read::{FlatClass, Sources, TestClasses, Types};
use crate::syntax::parse;
use crate::test_file::TestFile;

const NEWEST_FIRST: [Starter; 4] = [Starter::JUnitPlatform, Starter::JUnit4, Starter::TestNg, Starter::JUnit3];

#[derive(Debug)]
pub struct Conventions {
    pub style: Style,
    pub starter: Starter,
    /// Whether the project's tests have names that start with `test`.
    pub has_test_prefix: bool,
}

impl Conventions {
    /// Those of a recorded test. Without one, the framework is the newest on the class path.
    pub fn of(model: Option<&Scope>, compiler: &Compiler<'_>, tests: &TestClasses, types: &Types<'_>) -> Result<Self> {
        let mut starters = model.and_then(starter_that_ran).into_iter().chain(NEWEST_FIRST);
        let starter = starters.find(|starter| is_on_class_path(*starter, types)).ok_or(Error::NoFramework)?;
        let Some(model) = model else {
            return Ok(Self { style: Style::plain(starter), starter, has_test_prefix: false });
        };
        let has_test_prefix = model.method.starts_with("test");

        let files = tests.files([model.class.as_str()].into_iter());
        let units = if files.is_empty() { Vec::new() } else { parse(compiler, &files)? };
        let sources = Sources::new(&units, tests);
        let Some(class) = FlatClass::new(&model.class, &sources, types) else {
            return Ok(Self { style: Style::plain(starter), starter, has_test_prefix });
        };
        // A test may be written for another framework than the one that ran it.
        let starter = class.methods().find_map(|method| class.starter(method)).unwrap_or(starter);
        Ok(Self { style: Style::of(&class, starter), starter, has_test_prefix })
    }

    /// A class that pins, and goes where the model is, or else into the first root of test sources.
    pub fn file(
        &self,
        class: ClassName,
        text: String,
        model: Option<ScopeRef>,
        analysis: &Analysis<'_>,
        tests: &TestClasses,
        project: &Project,
    ) -> TestFile {
        let mut file = match model {
            Some(model) => TestFile::beside(model, self.starter, analysis, tests, class, text),
            None => TestFile { class, text, is_pinned: true, root: PathBuf::new(), suite: None, may_be_missed: false },
        };
        if file.root.as_os_str().is_empty() {
            file.root = project.test_sources.first().cloned().unwrap_or_default();
        }
        TestFile { is_pinned: true, ..file }
    }
}

fn starter_that_ran(test: &Scope) -> Option<Starter> {
    match test.framework {
        Framework::JUnit3 => Some(Starter::JUnit3),
        Framework::JUnit4 => Some(Starter::JUnit4),
        Framework::JUnitPlatform if test.selector.starts_with("[engine:junit-vintage]") => Some(Starter::JUnit4),
        Framework::TestNg => Some(Starter::TestNg),
        Framework::JUnitPlatform | Framework::None => None,
    }
}

fn is_on_class_path(starter: Starter, types: &Types<'_>) -> bool {
    types.get(test_annotation(starter).unwrap_or("junit.framework.TestCase")).is_some()
}
