//! The framework and the style for tests that are written from nothing.

use firsthand_analysis::{Analysis, ScopeRef};
use firsthand_project::Project;
use firsthand_rundata::{Framework, Scope as Recorded};
use firsthand_worker::{Compiler, Starter};

use super::{Style, test_annotation};
use crate::read::{Scope, Sources, TestClasses, Types};
use crate::syntax::lift;
use crate::{Error, Result, TestFile};

#[derive(Debug)]
pub struct Conventions {
    pub style: Style,
    pub starter: Starter,
    /// Whether the project's tests have names that start with `test`.
    pub has_test_prefix: bool,
}

impl Conventions {
    /// That of a recorded test. Without one, the framework is the newest on the class path.
    pub fn of(
        model: Option<&Recorded>,
        compiler: &Compiler<'_>,
        tests: &TestClasses,
        types: &Types<'_>,
    ) -> Result<Self> {
        let is_there = |it: &Starter| types.get(test_annotation(*it).unwrap_or("junit.framework.TestCase")).is_some();
        let ran = model.and_then(|test| match test.framework {
            Framework::JUnit3 => Some(Starter::JUnit3),
            Framework::JUnit4 => Some(Starter::JUnit4),
            Framework::JUnitPlatform if test.selector.starts_with("[engine:junit-vintage]") => Some(Starter::JUnit4),
            Framework::TestNg => Some(Starter::TestNg),
            Framework::JUnitPlatform | Framework::None => None,
        });
        let known = [Starter::JUnitPlatform, Starter::JUnit4, Starter::TestNg, Starter::JUnit3];
        let starter = ran.into_iter().chain(known).find(is_there).ok_or(Error::NoFramework)?;
        let files = tests.files(model.iter().map(|it| &*it.class));
        let units = if files.is_empty() { Vec::new() } else { lift(compiler.parse(&files)?) };
        let sources = Sources::new(&units, tests);
        let scope = model.and_then(|it| Scope::new(&it.class, &sources, types));
        let written = scope.iter().flat_map(|it| it.methods().filter_map(|method| it.starter(method))).next();
        let starter = written.unwrap_or(starter);
        let style = scope.map_or_else(|| Style::plain(starter), |scope| Style::of(&scope, starter));
        Ok(Self { style, starter, has_test_prefix: model.is_some_and(|it| it.method.starts_with("test")) })
    }

    /// A class that pins, and goes where the model is, or else into the first root of test sources.
    pub fn file(
        &self,
        class: String,
        text: String,
        model: Option<ScopeRef>,
        analysis: &Analysis<'_>,
        tests: &TestClasses,
        project: &Project,
    ) -> TestFile {
        let mut file = match model {
            Some(model) => TestFile::beside(model, self.starter, analysis, tests, class, text),
            None => {
                TestFile { class, text, is_pinned: true, root: Default::default(), suite: None, may_be_missed: false }
            }
        };
        if file.root.as_os_str().is_empty() {
            file.root = project.test_sources.first().cloned().unwrap_or_default();
        }
        TestFile { is_pinned: true, ..file }
    }
}
