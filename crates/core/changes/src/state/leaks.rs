//! Tells the changes of shared state that a piece of work put back from those that it left.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::build::{Build, BuildKind, Written, is_static};
use super::call_tree::Calls;
use super::sharing::Sharing;
use crate::code::{Facts, Place};
use crate::program::MethodId;
use crate::runs::Work;

/// The changes that one piece of work made.
pub struct Changes<'a> {
    pub facts: &'a Facts<'a>,
    pub calls: &'a Calls<'a>,
    pub sharing: Option<&'a Sharing>,
    pub work: &'a Work<'a>,
    /// Of the work.
    pub position: usize,
}

/// A tear-down method, or one with a `finally`.
struct CleanUp {
    method: MethodId,
    /// All that it calls to clean up, ascending.
    called: Vec<MethodId>,
}

impl Changes<'_> {
    /// The `explained` methods have served a cache or an initialiser.
    pub fn builds(&self, changes: Vec<Written>, explained: &FxHashSet<MethodId>) -> Vec<Build> {
        let mut by_place = BTreeMap::<Place, Vec<Written>>::new();
        for of_method in changes.chunk_by(|left, right| left.method == right.method) {
            let method = of_method[0].method;
            if explained.contains(&method) && !self.is_called_by_test(method, explained) {
                continue;
            }
            let is_constructing = self.only_helps_constructors(method);
            let of_method = of_method.iter().filter(|change| !self.has_own_object(change.write.place, explained));
            for change in of_method.filter(|change| !is_constructing || is_static(self.facts, change.write.place)) {
                by_place.entry(change.write.place).or_default().push(*change);
            }
        }
        if by_place.contains_key(&Place::Context)
            && self.work.methods.iter().any(|method| rolls_back(self.facts, *method))
        {
            by_place.remove(&Place::Context);
        }
        let clean_ups = if by_place.is_empty() { Vec::new() } else { self.clean_ups() };
        let mut builds = Vec::new();
        let mut leaked = Vec::new();
        for (place, changes) in by_place {
            let restoring =
                clean_ups.iter().filter(|clean_up| changes.iter().any(|change| self.is_in(*change, clean_up)));
            let mut methods: Vec<_> =
                restoring.flat_map(|clean_up| clean_up.called.iter().chain([&clean_up.method])).copied().collect();
            // Nearly all code reads the JDK's state, so a test that leaks it would tie all others to all that it runs.
            if methods.is_empty() && matches!(place, Place::Context | Place::Field(_)) {
                leaked.push(place);
                continue;
            }
            // Only the way to the write decides whether it happens.
            let writers: FxHashSet<_> = changes.iter().map(|change| change.method).collect();
            let callers: FxHashSet<_> = writers.iter().flat_map(|writer| self.calls.callers(*writer)).collect();
            methods.retain(|method| self.facts.program.is_test_code(*method) || callers.contains(method));
            methods.extend(writers);
            methods.sort_unstable();
            methods.dedup();
            builds.push(Build { work: self.position, kind: BuildKind::Restored, methods, places: vec![place] });
        }
        if !leaked.is_empty() {
            builds.push(Build {
                work: self.position,
                kind: BuildKind::Leak,
                methods: self.work.methods.clone(),
                places: leaked,
            });
        }
        builds
    }

    /// Whether the work has made an object with this field for itself, where the only others lie inside a library. No
    /// code shows the way of those, so its own is taken for the one that it changed.
    fn has_own_object(&self, place: Place, explained: &FxHashSet<MethodId>) -> bool {
        let program = self.facts.program;
        let Place::Field(field) = place else { return false };
        if !self.sharing.is_some_and(|sharing| sharing.is_held_by_library(program.owner_of(field))) {
            return false;
        }
        let constructors =
            program[program.owner_of(field)].methods().filter(|method| program[*method].name() == "<init>");
        let mut entered = constructors.filter(|constructor| self.work.has_entered(*constructor));
        let is_called_for_test = |constructor: MethodId| {
            !explained.contains(&constructor)
                || self.calls.callers(constructor).any(|caller| !explained.contains(&caller))
        };
        !is_static(self.facts, place) && entered.any(is_called_for_test)
    }

    fn is_called_by_test(&self, method: MethodId, explained: &FxHashSet<MethodId>) -> bool {
        self.calls.callers(method).any(|caller| self.facts.program.is_test_code(caller) && !explained.contains(&caller))
    }

    fn only_helps_constructors(&self, method: MethodId) -> bool {
        let program = self.facts.program;
        let constructs_its_class = |caller: MethodId| {
            ["<init>", "readObject"].contains(&program[caller].name())
                && program[program.class_of(caller)].supertypes.contains(&program.class_of(method))
        };
        let mut callers = self.calls.callers(method).peekable();
        callers.peek().is_some() && callers.all(constructs_its_class)
    }

    fn clean_ups(&self) -> Vec<CleanUp> {
        let mut clean_ups = Vec::new();
        for &method in self.work.methods.iter().filter(|method| self.facts.uses(**method).has_clean_up()) {
            let uses = self.facts.uses(method);
            let cleaning = uses.calls.iter().filter(|callee| uses.cleans_up(callee.at));
            clean_ups.push(CleanUp {
                method,
                called: self.calls.tree(cleaning.flat_map(|callee| self.calls.targets(*callee))),
            });
        }
        clean_ups
    }

    fn is_in(&self, change: Written, clean_up: &CleanUp) -> bool {
        let is_own = change.method == clean_up.method && self.facts.uses(change.method).cleans_up(change.write.at);
        is_own || clean_up.called.binary_search(&change.method).is_ok()
    }
}

/// Whether it is of a test whose changes to the database Spring or Quarkus takes back.
fn rolls_back(facts: &Facts<'_>, method: MethodId) -> bool {
    const ENDINGS: [&str; 5] = ["/Transactional;", "/TestTransaction;", "/DataJpaTest;", "JdbcTest;", "/JooqTest;"];
    let program = facts.program;
    if !program.is_test_code(method) {
        return false;
    }
    let mut annotations = program.annotations_of(method);
    annotations.extend(program[program.class_of(method)].annotations());
    let commits =
        annotations.iter().any(|annotation| annotation.ends_with("/Commit;") || annotation.ends_with("/Rollback;"));
    !commits && annotations.iter().any(|annotation| ENDINGS.iter().any(|ending| annotation.ends_with(ending)))
}
