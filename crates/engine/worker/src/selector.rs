//! How to run a recorded test again.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use firsthand_classfile::{ClassFile, Constant};
use firsthand_project::{ClassRoots, Project};
use firsthand_rundata::{Framework, Run, Scope, ScopeId, ScopeKind};

use crate::Starter;

const VINTAGE: &str = "[engine:junit-vintage]";

/// Under JUnit 3, JUnit 4 and TestNG it stands for all invocations of a method, whose names can change from run to run.
#[derive(Debug, Clone, PartialEq, Eq, Hash, serde::Serialize)]
pub struct Selector {
    pub starter: Starter,
    /// The class that the framework is given: the test's own, or that of a suite around it.
    pub entry: String,
    pub class: String,
    /// Empty for all that the entry has.
    pub method: String,
    /// The JUnit Platform's unique id.
    pub id: String,
}

impl Selector {
    /// All that tells it from another.
    pub fn fields(&self) -> [String; 5] {
        [format!("{:?}", self.starter), self.entry.clone(), self.class.clone(), self.method.clone(), self.id.clone()]
    }
}

/// The project's test classes, as far as they say which suite a test belongs to.
#[derive(Debug, Default)]
pub struct Suites {
    classes: BTreeSet<String>,
    by_simple_name: HashMap<String, Vec<String>>,
    /// For a class, another whose `suite` method may hold it.
    holders: BTreeMap<String, String>,
}

impl Suites {
    /// Class files that cannot be read are left out.
    pub fn read(project: &Project) -> firsthand_project::Result<Self> {
        let roots = ClassRoots::open(&project.test_classes)?;
        let files: Vec<_> = roots.list()?.into_iter().filter_map(|entry| entry.read().ok()).collect();
        Ok(Self::new(&Vec::from_iter(files.iter().filter_map(|bytes| ClassFile::parse(bytes).ok()))))
    }

    pub fn new<'c>(test_classes: impl IntoIterator<Item = &'c ClassFile<'c>>) -> Self {
        let mut suites = Self::default();
        for class in test_classes {
            let name = class.name().replace('/', ".");
            if class.methods.iter().any(|it| it.name() == "suite" && it.descriptor().starts_with("()Ljunit/")) {
                let named = class.pool.constants().iter().filter_map(|constant| match constant {
                    Constant::Class(name) => class.pool.utf8(*name).ok(),
                    _ => None,
                });
                let collects = !class.methods.iter().any(|it| it.name().starts_with("test"));
                let held = named.filter(|it| collects && *it != class.name() && Some(*it) != class.super_name());
                suites.holders.extend(held.map(|held| (held.replace('/', "."), name.clone())));
            }
            let simple = name.rsplit('.').next().unwrap_or_default().to_owned();
            suites.by_simple_name.entry(simple).or_default().push(name.clone());
            suites.classes.insert(name);
        }
        suites
    }

    /// For a test: the selector through the nearest class that holds it, and that through its outermost suite. The
    /// first is quicker; the second has all the set-up that the test was recorded with.
    pub fn selectors(&self, run: &Run, test: &Scope) -> Option<[Selector; 2]> {
        let is_vintage = test.selector.starts_with(VINTAGE);
        let starter = match test.framework {
            _ if test.kind != ScopeKind::Test => return None,
            Framework::None => return None,
            Framework::JUnit3 => Starter::JUnit3,
            Framework::JUnitPlatform if !is_vintage => Starter::JUnitPlatform,
            Framework::JUnit4 | Framework::JUnitPlatform => Starter::JUnit4,
            Framework::TestNg => Starter::TestNg,
        };
        let (class, mut method) = (test.class.clone(), test.method.clone());
        if method.is_empty() {
            method = test.name.split(['[', '(']).next().unwrap_or_default().trim_end().to_owned();
        }
        let id = if starter == Starter::JUnitPlatform { test.selector.clone() } else { String::new() };
        let through = |entry: &str| Selector {
            starter,
            entry: entry.to_owned(),
            class: class.clone(),
            method: method.clone(),
            id: id.clone(),
        };
        let containers: Vec<_> = containers(run, test).filter_map(|it| self.class_of(it, &class)).collect();
        let has_suites = matches!(starter, Starter::JUnit3 | Starter::JUnit4);
        let near = match has_suites || !self.classes.contains(&class) {
            true => containers.first().copied().unwrap_or(&class),
            false => &class,
        };
        let outermost = containers.last().copied().filter(|_| has_suites).unwrap_or(near);
        let holders = std::iter::successors(Some(outermost), |held| self.holders.get(*held).map(String::as_str));
        let far = holders.take(if has_suites { 16 } else { 1 }).last().unwrap_or(outermost);
        Some([through(near), through(far)])
    }

    /// JUnit 3 suites are often named for their class without its package.
    fn class_of(&self, container: &Scope, test_class: &str) -> Option<&str> {
        let shared = |name: &&String| name.bytes().zip(test_class.bytes()).take_while(|(a, b)| a == b).count();
        let by_simple_name = || self.by_simple_name.get(&container.class)?.iter().max_by_key(shared);
        self.classes.get(&container.class).or_else(by_simple_name).map(String::as_str)
    }
}

/// The scopes around one, from the inside out, without that of the whole JVM.
pub fn containers<'r>(run: &'r Run, scope: &'r Scope) -> impl Iterator<Item = &'r Scope> {
    let parent = |scope: &&'r Scope| {
        let parent = Some(scope.parent).filter(|parent| *parent != ScopeId::ROOT && *parent < scope.id)?;
        Some(&run.scopes[run.position(parent)?].0)
    };
    std::iter::successors(Some(scope), parent).skip(1)
}
