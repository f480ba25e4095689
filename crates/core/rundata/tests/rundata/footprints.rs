//! Which scope depends on what.

use firsthand_rundata::*;

use crate::run_of;

fn uses(scope: u32, dependencies: &[u32]) -> Record {
    Record::Uses { scope: ScopeId(scope), dependencies: HitSet::new(dependencies) }
}

#[test]
fn uses_of_a_scope_add_up_and_those_without_one_are_shared() {
    let programs = ["git", "ls"].map(|name| Dependency::Program(name.into()));
    let mut records = vec![Record::FootprintsStart, Record::Scope(Scope::unnamed(ScopeId(2), ScopeKind::Test))];
    records.extend(programs.clone().map(Record::Dependency));
    records.extend([uses(2, &[1]), uses(2, &[0, 1]), uses(9, &[1])]);
    let footprints = run_of(&records).footprints.unwrap();
    assert!(footprints.of(ScopeId(2)).eq(&programs));
    assert!(footprints.of(ScopeId::SHARED).eq(&programs[1..]));
    assert_eq!(footprints.of(ScopeId(9)).count(), 0);
}

#[test]
fn a_dependency_that_was_never_recorded_is_damage() {
    let program = Record::Dependency(Dependency::Program("git".into()));
    let initialiser =
        Record::Initialiser { class: "A".into(), probes: HitSet::new(&[]), dependencies: HitSet::new(&[1]) };
    for wrong in [uses(0, &[1]), initialiser, Record::Left { dependency: 0, digest: 1 }] {
        assert_eq!(run_of(&[Record::FootprintsStart, program.clone(), wrong]).ending, Ending::Damaged);
    }
    assert_eq!(run_of(&[program]).ending, Ending::Damaged);
}

/// The sample's part: every record and variant that the agent writes.
pub fn content() -> (Vec<Record>, Footprints) {
    use AccessKind::{Bundle, List, Probe, Read, Resource, Variable};
    let input =
        |kind| Input { kind, target: "data/${name}".into(), digest: 5, left: None, library: Some("org/lib".into()) };
    let mut dependencies = Vec::from([Probe, List, Read, Variable, Resource, Bundle].map(input).map(Dependency::Input));
    dependencies.extend([
        Dependency::TestMethod(MethodRef {
            class: "shop/CartTest".into(),
            name: "adds".into(),
            descriptor: "()V".into(),
        }),
        Dependency::Class("shop/Plugin".into()),
        Dependency::Reflected("shop/Item".into()),
        Dependency::Context(ScopeId(3)),
        Dependency::Program("git".into()),
        Dependency::Socket("localhost:5432".into()),
    ]);
    let test_class = TestClass { name: "shop/CartTest".into(), id: 78 };
    let mut records = vec![Record::FootprintsStart, Record::FootprintGap("A gap.".into())];
    records.extend(dependencies.iter().cloned().map(Record::Dependency));
    records.extend([
        Record::TestClass(test_class.clone()),
        uses(2, &[0, 6, 11]),
        Record::Initialiser {
            class: "shop/Cart".into(),
            probes: HitSet::new(&[3, 4]),
            dependencies: HitSet::new(&[2]),
        },
        Record::Left { dependency: 0, digest: 6 },
        Record::Retired { probes: HitSet::new(&[4]), dependencies: HitSet::new(&[1, 6]) },
    ]);
    dependencies[0] = Dependency::Input(Input { left: Some(6), ..input(Probe) });
    let footprints = Footprints {
        gaps: vec!["A gap.".into()],
        dependencies,
        of_scopes: [(ScopeId(2), vec![0, 6, 11])].into(),
        initialisers: vec![Initialiser { class: "shop/Cart".into(), probes: vec![3, 4], dependencies: vec![2] }],
        retired: vec![firsthand_rundata::Retired { probes: vec![4], dependencies: vec![1, 6] }],
        test_classes: vec![test_class],
    };
    (records, footprints)
}
