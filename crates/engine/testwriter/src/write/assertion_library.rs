//! Finds the assertion library that a test class uses.

use std::collections::BTreeMap;

use firsthand_worker::Starter;

use crate::read::FlatClass;
use crate::syntax::Kind;

#[derive(Debug, Clone)]
pub struct AssertionLibrary {
    /// The class of `assertEquals` and its like.
    pub class: String,
    /// Whether those are written after their class.
    pub is_qualified: bool,
    /// The class of `assertThat`, if most checks use that.
    pub fluent_class: Option<String>,
    pub has_assert_throws: bool,
}

/// One way in which a test class calls assertions. Of two that are as common, the greater one counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Usage<'a> {
    is_fluent: bool,
    class: &'a str,
    is_qualified: bool,
}

impl AssertionLibrary {
    pub fn of(class: &FlatClass<'_>, starter: Starter) -> Self {
        let mut library = Self::of_framework(starter);
        let mut counts = BTreeMap::<Usage<'_>, usize>::new();
        for call in class.classes.iter().flat_map(|class| class.all()).filter(|node| node.kind == Kind::Call) {
            let Some(method) = call.target().filter(|method| !class.owns(method)) else { continue };
            library.has_assert_throws |= method.name == "assertThrows";
            if ["assertThat", "assertEquals", "assertTrue"].contains(&&*method.name) {
                let is_fluent = method.name == "assertThat";
                let usage = Usage { is_fluent, class: &method.owner, is_qualified: call.receiver().is_some() };
                *counts.entry(usage).or_default() += 1;
            }
        }
        if let Some(usage) = counts.keys().filter(|usage| !usage.is_fluent).max_by_key(|usage| counts[usage]) {
            library.class = usage.class.to_owned();
            library.is_qualified = usage.is_qualified;
        }
        if let Some(usage) = counts.keys().max_by_key(|usage| counts[usage])
            && usage.is_fluent
        {
            library.fluent_class = Some(usage.class.to_owned());
        }
        library
    }

    /// Only the framework's own.
    pub fn of_framework(starter: Starter) -> Self {
        let class = match starter {
            Starter::JUnit3 | Starter::Call => "junit.framework.TestCase",
            Starter::JUnit4 => "org.junit.Assert",
            Starter::JUnitPlatform => "org.junit.jupiter.api.Assertions",
            Starter::TestNg => "org.testng.Assert",
        };
        Self {
            class: class.to_owned(),
            is_qualified: false,
            fluent_class: None,
            has_assert_throws: starter == Starter::JUnitPlatform,
        }
    }

    /// JUnit 4 has an `assertThat` for Hamcrest's matchers too.
    pub fn is_hamcrest(&self) -> bool {
        self.has_fluent_class_in("org.hamcrest.") || self.has_fluent_class_in("org.junit.")
    }

    pub fn is_assertj(&self) -> bool {
        self.has_fluent_class_in("org.assertj.")
    }

    fn has_fluent_class_in(&self, package: &str) -> bool {
        self.fluent_class.as_deref().is_some_and(|class| class.starts_with(package))
    }
}
