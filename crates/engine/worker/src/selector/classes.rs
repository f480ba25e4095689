//! What the test classes say about how their tests have to be run.

use std::collections::{BTreeSet, HashMap};

use firsthand_classfile::{ClassFile, ClassName, Constant, Member, MemberRef, access, op};
use firsthand_project::{ClassRoots, Project};

/// Library classes that a test class can extend without gaining tests or set-up.
const EMPTY_BASES: [&str; 3] = ["java.lang.Object", "junit.framework.TestCase", "junit.framework.TestSuite"];

const BEFORE_EACH: [&str; 2] = ["Lorg/junit/jupiter/api/BeforeEach;", "Lorg/testng/annotations/BeforeMethod;"];

/// The project's test classes.
#[derive(Debug, Default)]
pub struct Suites {
    classes: HashMap<ClassName, TestClass>,
}

#[derive(Debug)]
struct TestClass {
    superclass: ClassName,
    /// Its interfaces and annotations, whose own annotations may count for it.
    other_types: Vec<ClassName>,
    methods: BTreeSet<String>,
    features: BTreeSet<Feature>,
    suite_method: Option<SuiteMethod>,
    /// If it has a TestNG factory: the classes that it names.
    may_construct: Vec<ClassName>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Feature {
    /// It asks for an order of its tests, or for fields that they share.
    DependentTests,
    /// It tells Jupiter to use one instance for all tests, as TestNG always does.
    OneInstance,
    /// It has an instance field that is not set anew before each test.
    LastingField,
    /// JUnit runs code of its own before or after the tests that it holds.
    ClassSetUp,
    AnyRunner,
    /// A JUnit 4 runner that only runs other classes.
    ListingRunner,
    TestNgListeners,
    DependsOnGroups,
    Groups,
}

/// JUnit 3's `public static Test suite()`.
#[derive(Debug)]
struct SuiteMethod {
    /// Whether it calls nothing but `suite` methods and those of `TestSuite` that add tests.
    only_adds_tests: bool,
    writes_static_field: bool,
    /// The classes whose `suite` methods it calls.
    includes: Vec<ClassName>,
}

impl Suites {
    /// Class files that cannot be read are left out.
    pub fn read(project: &Project) -> firsthand_project::Result<Self> {
        let roots = ClassRoots::open(&project.test_classes)?;
        let files: Vec<_> = roots.list()?.into_iter().filter_map(|entry| entry.read().ok()).collect();
        let classes: Vec<_> = files.iter().filter_map(|bytes| ClassFile::parse(bytes).ok()).collect();
        Ok(Self::new(&classes))
    }

    pub fn new<'c>(test_classes: impl IntoIterator<Item = &'c ClassFile<'c>>) -> Self {
        let classes =
            test_classes.into_iter().map(|class| (ClassName::from_internal(class.name()), TestClass::new(class)));
        Self { classes: classes.collect() }
    }

    pub(super) fn contains(&self, class: &str) -> bool {
        self.classes.contains_key(class)
    }

    pub(super) fn has(&self, class: &str, feature: Feature) -> bool {
        self.owners_of(class, feature).next().is_some()
    }

    /// Of the class, its superclasses and their interfaces and annotations: those that have the feature themselves.
    pub(super) fn owners_of(&self, class: &str, feature: Feature) -> impl Iterator<Item = &str> {
        let types = self.lineage(class).flat_map(|(name, class)| std::iter::once(name).chain(&class.other_types));
        let has_feature = move |name: &&ClassName| {
            let class = self.classes.get(*name);
            class.is_some_and(|class| class.features.contains(&feature))
        };
        types.filter(has_feature).map(ClassName::as_str)
    }

    /// `None` if that depends on a library's class.
    pub(super) fn declares(&self, class: &str, method: &str) -> Option<bool> {
        if self.lineage(class).any(|(_, class)| class.methods.contains(method)) {
            return Some(true);
        }
        self.is_fully_known(class).then_some(false)
    }

    pub(super) fn has_suite_method(&self, class: &str) -> bool {
        self.suite_method(class).is_some()
    }

    /// Whether the tests of a JUnit suite can tell if they are run through it.
    pub(super) fn has_suite_set_up(&self, class: &str) -> bool {
        let has_own_runner = self.has(class, Feature::AnyRunner) && !self.has(class, Feature::ListingRunner);
        let suite_does_more =
            self.suite_method(class).is_some_and(|suite| !suite.only_adds_tests || suite.writes_static_field);
        has_own_runner || suite_does_more || self.has(class, Feature::ClassSetUp) || !self.is_fully_known(class)
    }

    /// See [`super::Selector::has_plain_suite`].
    pub(super) fn has_plain_suite(&self, class: &str) -> bool {
        let Some(suite) = self.suite_method(class) else { return self.is_fully_known(class) };
        suite.only_adds_tests && suite.includes.is_empty()
    }

    /// The classes with a TestNG factory that may make instances of this one.
    pub(super) fn factories_of<'s>(&'s self, class: &str) -> impl Iterator<Item = &'s str> {
        let factories =
            self.classes.iter().filter(move |(_, other)| other.may_construct.iter().any(|made| made == class));
        factories.map(|(name, _)| name.as_str())
    }

    fn suite_method(&self, class: &str) -> Option<&SuiteMethod> {
        self.lineage(class).find_map(|(_, class)| class.suite_method.as_ref())
    }

    fn is_fully_known(&self, class: &str) -> bool {
        self.lineage(class).last().is_some_and(|(_, top)| EMPTY_BASES.contains(&top.superclass.as_str()))
    }

    /// The class and its superclasses, as far as they are test classes.
    fn lineage(&self, class: &str) -> impl Iterator<Item = (&ClassName, &TestClass)> {
        let superclass = |(_, class): &(&ClassName, &TestClass)| self.classes.get_key_value(&class.superclass);
        // Stale class files can form a cycle.
        std::iter::successors(self.classes.get_key_value(class), superclass).take(self.classes.len())
    }
}

impl TestClass {
    fn new(class: &ClassFile<'_>) -> Self {
        let mut features = BTreeSet::new();
        let mut has_factory = false;
        for constant in class.pool.constants() {
            if let Constant::Utf8(text) = constant {
                features.extend(feature_named_by(text));
                has_factory |= text == "Lorg/testng/annotations/Factory;";
            }
        }
        if has_lasting_field(class) {
            features.insert(Feature::LastingField);
        }
        if class.methods.iter().any(|method| method.name() == "<clinit>" && reaches_beyond_class(class, method)) {
            features.insert(Feature::ClassSetUp);
        }
        let annotations = class.annotations().unwrap_or_default();
        let annotations = annotations.into_iter().filter_map(|name| name.strip_prefix('L')?.strip_suffix(';'));
        let is_suite = |method: &&Member<'_>| method.name() == "suite" && method.descriptor().starts_with("()Ljunit/");
        Self {
            superclass: ClassName::from_internal(class.super_name().unwrap_or_default()),
            other_types: class.interfaces().chain(annotations).map(ClassName::from_internal).collect(),
            methods: class.methods.iter().map(|method| method.name().to_owned()).collect(),
            features,
            suite_method: class.methods.iter().find(is_suite).map(|method| SuiteMethod::new(class, method)),
            may_construct: if has_factory { named_classes(class) } else { Vec::new() },
        }
    }
}

impl SuiteMethod {
    fn new(class: &ClassFile<'_>, method: &Member<'_>) -> Self {
        let mut suite = Self { only_adds_tests: true, writes_static_field: false, includes: Vec::new() };
        for Reference { op, target } in references(class, method) {
            match (op, target.owner, target.name) {
                (op::PUTSTATIC, ..) => suite.writes_static_field = true,
                (op::GETSTATIC, ..) => {}
                (op::INVOKESTATIC, owner, "suite") => suite.includes.push(ClassName::from_internal(owner)),
                (_, "junit/framework/TestSuite", "<init>" | "addTest" | "addTestSuite" | "setName") => {}
                (_, "junit/framework/JUnit4TestAdapter", "<init>") => {}
                (_, "java/lang/Class", "getName" | "getSimpleName") => {}
                _ => suite.only_adds_tests = false,
            }
        }
        suite
    }
}

/// A class's constants name its annotations and their elements. Another use of such a text only makes a group larger.
fn feature_named_by(constant: &str) -> Option<Feature> {
    Some(match constant {
        "Lorg/junit/FixMethodOrder;"
        | "Lorg/junit/runner/OrderWith;"
        | "Lorg/junit/jupiter/api/TestMethodOrder;"
        | "Lorg/junit/jupiter/api/TestClassOrder;"
        | "Lspock/lang/Stepwise;"
        | "Lspock/lang/Shared;"
        | "dependsOnMethods" => Feature::DependentTests,
        "PER_CLASS" => Feature::OneInstance,
        "Lorg/junit/BeforeClass;" | "Lorg/junit/AfterClass;" | "Lorg/junit/ClassRule;" => Feature::ClassSetUp,
        "Lorg/junit/runner/RunWith;" => Feature::AnyRunner,
        "Lorg/junit/runners/Suite;"
        | "Lorg/junit/runners/AllTests;"
        | "Lorg/junit/experimental/runners/Enclosed;"
        | "Lorg/junit/experimental/categories/Categories;" => Feature::ListingRunner,
        "Lorg/testng/annotations/Listeners;" => Feature::TestNgListeners,
        "dependsOnGroups" => Feature::DependsOnGroups,
        "groups" => Feature::Groups,
        _ => return None,
    })
}

fn has_lasting_field(class: &ClassFile<'_>) -> bool {
    let runs_before_each = |method: &&Member<'_>| {
        let annotations = class.annotations_of(method).unwrap_or_default();
        annotations.iter().any(|annotation| BEFORE_EACH.contains(annotation))
    };
    let accesses = class.methods.iter().filter(runs_before_each).flat_map(|method| references(class, method));
    let set_anew: Vec<_> = accesses.filter(|access| access.op == op::PUTFIELD).map(|write| write.target.name).collect();
    let is_constant = |field: &Member<'_>| {
        field.is(access::FINAL) && (field.descriptor().len() == 1 || field.descriptor() == "Ljava/lang/String;")
    };
    let mut fields = class.fields.iter().filter(|field| !field.is(access::STATIC | access::SYNTHETIC));
    fields.any(|field| !is_constant(field) && !set_anew.contains(&field.name()))
}

/// Whether a static initialiser does more than give its class's fields constant values.
fn reaches_beyond_class(class: &ClassFile<'_>, initialiser: &Member<'_>) -> bool {
    let is_local = |reference: &Reference<'_>| {
        let is_own_field =
            matches!(reference.op, op::PUTSTATIC | op::GETSTATIC) && reference.target.owner == class.name();
        is_own_field || reference.target.name == "desiredAssertionStatus"
    };
    !references(class, initialiser).iter().all(is_local)
}

/// An instruction that uses a field or calls a method.
struct Reference<'c> {
    op: u8,
    target: MemberRef<'c>,
}

fn references<'c>(class: &'c ClassFile<'_>, method: &Member<'_>) -> Vec<Reference<'c>> {
    let Ok(Some(code)) = class.code(method) else { return Vec::new() };
    let references = code.insns.iter().filter_map(|instruction| {
        let target = class.pool.member(instruction.constant()?).ok()?;
        Some(Reference { op: instruction.op, target })
    });
    references.collect()
}

fn named_classes(class: &ClassFile<'_>) -> Vec<ClassName> {
    let names = class.pool.constants().iter().filter_map(|constant| match constant {
        Constant::Class(name) => class.pool.utf8(*name).ok(),
        _ => None,
    });
    names.map(ClassName::from_internal).collect()
}
