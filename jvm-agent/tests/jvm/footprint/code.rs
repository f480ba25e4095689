//! Test code, classes, reflection, static initialisers and contexts.

use std::collections::BTreeSet;

use firsthand_classfile::ClassFile;
use firsthand_probes::{ClassPlan, class_id};
use firsthand_rundata::{Dependency, Initialiser, Meaning};
use firsthand_testkit::{Project, maven};

use super::{Recorded, SHARED, shown};
use crate::support::{assert_as_commented, fixture, spring_test};

#[test]
fn a_scope_has_the_methods_of_test_code_that_it_entered() {
    let recorded = &SHARED.recorded;
    let entered = recorded.shown("entersHelpers").into_iter();
    let entered = entered.filter_map(|method| Some(method.strip_prefix("TestMethod tests/")?.to_owned()));
    let without_numbers = entered.map(|method| method.trim_end_matches(char::is_numeric).to_owned());
    let own = ["NamesTest.<init>", "NamesTest.entersHelpers", "NamesTest.lambda$entersHelpers$"];
    assert_eq!(Vec::from_iter(without_numbers), [own, ["Parent.<init>", "Parent.each", "Parent.helper"]].concat());

    let container = recorded.run.scopes[recorded.run.position(recorded.scope_of("entersHelpers")).unwrap()].0.parent;
    assert!(recorded.footprints().of(container).any(|method| shown(method) == "TestMethod tests/Parent.once"));
    let file = std::fs::read(SHARED.project.test_classes().join("tests/Parent.class")).unwrap();
    let parent = recorded.footprints().test_classes.iter().find(|class| &*class.name == "tests/Parent");
    assert_eq!(parent.unwrap().id, class_id(&file));
}

#[test]
fn classes_that_are_asked_for_or_reflected_on_count_the_second_time_too() {
    for test in ["findsClasses", "findsClassesAgain"] {
        SHARED.recorded.assert_uses(test, &["Class app/Plugins$Named", "Class app/Absent", "Class app/AlsoAbsent"]);
    }
    let reflected = ["Inspected", "Named", "Found", "Saved"].map(|name| format!("Reflected app/Plugins${name}"));
    for test in ["reflects", "reflectsAgain"] {
        SHARED.recorded.assert_uses(test, &reflected.each_ref().map(String::as_str));
    }
    assert!(!SHARED.recorded.shown("entersHelpers").iter().any(|used| used.contains(" app/")));
}

fn initialiser_of(class: &str) -> &'static Initialiser {
    SHARED.recorded.footprints().initialisers.iter().find(|initialiser| &*initialiser.class == class).unwrap()
}

/// The methods that it entered, without their package.
fn methods_of(initialiser: &Initialiser) -> Vec<String> {
    let run = &SHARED.recorded.run;
    let meanings = run.meanings();
    let mut methods = BTreeSet::new();
    for hit in &initialiser.probes {
        let Some(Meaning::Planned { class, probe }) = meanings.of(*hit) else { continue };
        let name = &*run.classes[class].name;
        let bytes = std::fs::read(SHARED.project.classes().join(format!("{name}.class"))).unwrap();
        let class = ClassFile::parse(&bytes).unwrap();
        let plan = ClassPlan::new(&class).unwrap();
        let owner = plan.methods.iter().find(|method| method.probes().any(|(number, _)| number == probe)).unwrap();
        methods.insert(format!("{}.{}", name.trim_start_matches("app/"), class.methods[owner.method].name()));
    }
    Vec::from_iter(methods)
}

#[test]
fn an_initialiser_has_all_that_ran_inside_it_and_nothing_else() {
    let inner = ["Rates$Inner.<clinit>", "Rates$Inner.margin"];
    assert_eq!(methods_of(initialiser_of("app/Rates$Inner")), inner);
    // The test had entered `shared` already.
    let outer = ["Rates.<clinit>", "Rates.parse", "Till$Lazy.<clinit>", "Till.shared"];
    assert_eq!(methods_of(initialiser_of("app/Till$Lazy")), [&inner[..], &outer].concat());
    assert_eq!(methods_of(initialiser_of("app/Rates$Broken")), ["Rates$Broken.<clinit>", "Rates$Broken.fail"]);

    let all = &SHARED.recorded.footprints().dependencies;
    let mut used = initialiser_of("app/Rates").dependencies.iter().map(|position| shown(&all[*position as usize]));
    assert!(used.any(|input| input == "Probe data/rates.txt"));
}

#[test]
fn the_hits_of_an_initialiser_and_those_around_it_stay_with_their_test() {
    assert_as_commented(&SHARED.project, &SHARED.report);
    SHARED.recorded.assert_uses("initialises", &["Probe data/rates.txt", "TestMethod tests/NamesTest.initialises"]);
}

#[test]
fn each_user_of_a_spring_context_names_the_scope_in_which_it_started() {
    let project = fixture("shared-context").libraries(spring_test()).compile();
    let tests = ["First", "Second", "Other", "Plain"].map(|class| format!("tests.Users${class}"));
    let recorded = Recorded::of(&project.prepare(), |jvm| jvm.junit5(&tests.each_ref().map(String::as_str)));
    let context_of = |test| {
        recorded.dependencies(test).into_iter().find_map(|dependency| match dependency {
            Dependency::Context(start) => Some(*start),
            _ => None,
        })
    };
    let start = context_of("first").unwrap();
    assert_eq!((context_of("second"), context_of("plain")), (Some(start), None));
    assert_ne!(context_of("other").unwrap(), start);
    assert_eq!(recorded.run.scopes[recorded.run.position(start).unwrap()].0.name, "Spring context");

    // The scan depends on the annotations of a class, and not on its whole file.
    let used = BTreeSet::from_iter(recorded.footprints().of(start).map(shown));
    assert!(used.contains("Reflected shop/NoComponent"), "{used:#?}");
    assert!(used.iter().any(|input| input.starts_with("List ") && input.ends_with("/shop")), "{used:#?}");
    let is_whole_file =
        |input: &String| (input.starts_with("Read ") || input.starts_with("Resource ")) && input.ends_with(".class");
    assert!(!used.iter().any(is_whole_file), "{used:#?}");
}

#[test]
fn a_hook_or_probe_that_cannot_be_placed_is_a_gap_and_harms_no_test() {
    let other_version = "package io.quarkus.test.junit; public class QuarkusTestExtension {}";
    let test = format!(
        "public class T {{ static void full(int x) {{ {} }}
           @org.junit.Test public void test() {{ full(1); new io.quarkus.test.junit.QuarkusTestExtension(); }} }}",
        "x++;".repeat(21_844)
    );
    let project = Project::builder().libraries(maven::junit4()).test("T.java", &test);
    let project = project.main("io/quarkus/test/junit/QuarkusTestExtension.java", other_version).compile();
    let recorded = Recorded::with_any_gaps(&project.prepare(), |jvm| jvm.junit4(&["T"]));
    let expected = [
        "T.full is too long for a probe",
        "io.quarkus.test.junit.QuarkusTestExtension could not be hooked: it has no `ensureStarted` as expected",
    ];
    assert_eq!(recorded.footprints().gaps, expected);
}
