//! What the frameworks' modules say about one recorded test, and the helpers that they share.

use firsthand_classfile::ClassName;
use firsthand_rundata::{Run, Scope, ScopeId};

use super::model::Selector;

/// The start of the unique ids of TestNG's tests on the JUnit Platform.
pub const TESTNG_ENGINE: &str = "[engine:testng]";

/// Which group a recorded test belongs to.
#[derive(Debug)]
pub struct Placement {
    /// Without members, ignored tests and companions.
    pub selector: Selector,
    /// The entry of the group's second selector.
    pub outermost: ClassName,
    pub name: String,
    /// What tells the test from the others of its group: its unique id, or `class#name`. Identity hashes are left out.
    pub key: String,
    /// What it adds to [`Selector::members`].
    pub member: Option<String>,
}

/// A group while its tests are collected.
#[derive(Debug)]
pub struct Collected<'r> {
    pub placement: Placement,
    pub tests: Vec<Placed<'r>>,
}

#[derive(Debug)]
pub struct Placed<'r> {
    pub scope: &'r Scope,
    pub key: String,
    pub member: Option<String>,
}

/// The scopes around one, from the inside out, without that of the whole JVM.
pub fn containers<'r>(run: &'r Run, scope: &'r Scope) -> impl Iterator<Item = &'r Scope> {
    let parent = |scope: &&'r Scope| {
        let parent = Some(scope.parent).filter(|parent| *parent != ScopeId::ROOT && *parent < scope.id)?;
        let (parent, _) = &run.scopes[run.position(parent)?];
        Some(parent)
    };
    std::iter::successors(Some(scope), parent).skip(1)
}

/// Drops the hexadecimal digits after each `@`, which `Object.toString` writes, and after each `0x`, which the name of a
/// lambda's class has. `Selector.java` does the same.
pub fn without_identity_hashes(name: &str) -> String {
    let mut kept = String::with_capacity(name.len());
    for character in name.chars() {
        let is_in_hash = kept.ends_with('@') || kept.ends_with("0x");
        if !(is_in_hash && matches!(character, '0'..='9' | 'a'..='f')) {
            kept.push(character);
        }
    }
    kept
}

/// The key of a test outside the JUnit Platform.
pub fn key_of(class: &str, name: &str) -> String {
    without_identity_hashes(&format!("{class}#{name}"))
}

/// The name of a group that is a whole class.
pub const ALL_TESTS: &str = "*";
