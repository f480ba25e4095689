//! The stored sample of the format. It holds every record and variant, and a different value in each field, so that
//! reordering any of them shows.

use std::fs;
use std::path::Path;

use firsthand_rundata::*;

use crate::{END, file_of};

#[test]
fn stored_sample_reads_as_it_was_written() {
    let (records, expected) = content();
    let written = file_of(&[&records[..3], &records[3..], &[END]]);
    assert_eq!(Run::read(&written).as_ref(), Ok(&expected));
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/fixtures/version-{FORMAT_VERSION}.fhrun"));
    let Ok(stored) = fs::read(&path) else {
        fs::write(&path, written).unwrap();
        panic!("this version had no sample; commit {}", path.display());
    };
    assert_eq!(Run::read(&stored), Ok(expected), "the format changed; raise FORMAT_VERSION");
}

#[test]
fn version_1_still_reads_whole() {
    let stored = fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/version-1.fhrun")).unwrap();
    let mut expected = Run { inlined_probes: Vec::new(), retried: Vec::new(), footprints: None, ..content().1 };
    expected.framework_methods.clear();
    expected.calls.retain(|call| call.via != Via::Request);
    assert_eq!(Run::read(&stored), Ok(expected));
}

#[test]
fn run_that_is_written_back_reads_the_same() {
    let whole = content().1;
    let cut = Run { ending: Ending::Cut, ended_unix_millis: None, footprints: None, ..whole.clone() };
    for run in [whole, cut] {
        assert_eq!(Run::read(&run.to_bytes().unwrap()), Ok(run));
    }
}

/// A file has one ending, so the sample cannot hold them all.
#[test]
fn endings_keep_their_numbers() {
    use Ending::*;
    for (number, ending) in (0..).zip([Complete, ExitedEarly, Interrupted, AgentFailed, Cut, Damaged]) {
        let file = file_of(&[&[Record::End { unix_millis: 0, ending }]]);
        assert_eq!((file.last(), Run::read(&file).unwrap().ending), (Some(&number), ending));
    }
}

#[test]
fn each_probe_has_the_meaning_that_its_record_gives() {
    let run = content().1;
    let meanings = run.meanings();
    let expected = [
        (2, None),
        (3, Some(Meaning::Planned { class: 0, probe: 0 })),
        (7, Some(Meaning::Planned { class: 0, probe: 4 })),
        (8, Some(Meaning::Mark { class: 0, mark: 0 })),
        (9, Some(Meaning::Mark { class: 0, mark: 1 })),
        (10, None),
        (200, Some(Meaning::Call(0))),
        (203, Some(Meaning::Call(3))),
        (300, Some(Meaning::Inlined(0))),
        (301, None),
        (302, Some(Meaning::InlinedProbes(0))),
        (u32::MAX, None),
    ];
    assert_eq!(expected.map(|(probe, _)| (probe, meanings.of(probe))), expected);
}

pub fn content() -> (Vec<Record>, Run) {
    let classes = classes();
    let calls = calls();
    let scopes = scopes();
    let inlined = InlinedLine { probe: 300, class: "shop/MoneyKt".into(), line: 12, direct: true };
    let inlined_probes =
        InlinedProbes { probe: 302, class: "shop/TaxKt".into(), class_id: 77, planned: vec![1, 6], direct: false };
    let hit_sets = vec![vec![3, 4, 9, 200, 300], vec![]];
    let (footprint_records, footprints) = crate::footprints::content();
    let records = [Record::Start { unix_millis: 1000, java_version: "17.0.9".into() }]
        .into_iter()
        .chain(classes.iter().cloned().map(Record::Class))
        .chain(calls.iter().cloned().map(Box::new).map(Record::Call))
        .chain(framework_methods().into_iter().map(Record::FrameworkMethod))
        .chain([Record::Inlined(inlined.clone()), Record::InlinedProbes(inlined_probes.clone())])
        .chain(hit_sets.iter().map(|set| Record::HitSet(HitSet::new(set))))
        .chain(scopes.iter().cloned().map(Record::Scope))
        .chain([Record::Hits { scope: ScopeId(2), set: 0 }, Record::Warning("A warning.".into())])
        .chain([Record::Retried(ScopeId(4))])
        .chain(footprint_records)
        .collect();
    let run = Run {
        java_version: "17.0.9".into(),
        started_unix_millis: 1000,
        ended_unix_millis: Some(2000),
        ending: Ending::Complete,
        warnings: vec!["A warning.".into()],
        classes,
        calls: calls.iter().map(SpelledCall::shared).collect(),
        inlined: vec![inlined],
        inlined_probes: vec![inlined_probes],
        retried: vec![ScopeId(4)],
        framework_methods: framework_methods(),
        hit_sets,
        scopes: scopes.into_iter().zip([None, None, Some(0), None, None]).collect(),
        footprints: Some(footprints),
    };
    (records, run)
}

fn classes() -> Vec<RecordedClass> {
    let coarse = |detail| CoarseMethod { name: "large".into(), descriptor: "(J)V".into(), detail };
    let recorded = RecordedClass {
        name: "shop/Cart$Größe".into(),
        id: Some(0xfedc_ba98_7654_3210),
        first_probe: 3,
        planned_probes: 5,
        marks: [Some(65_535), None].map(|line| Mark { name: "add".into(), descriptor: "()V".into(), line }).into(),
        coarse: [Detail::Lines, Detail::Entry, Detail::Nothing].map(coarse).into(),
        refused: None,
    };
    let refused = RecordedClass {
        name: "shop/Full".into(),
        id: None,
        first_probe: 0,
        planned_probes: 0,
        marks: Vec::new(),
        coarse: Vec::new(),
        refused: Some("its constant pool is full".into()),
    };
    vec![recorded, refused]
}

fn calls() -> Vec<SpelledCall> {
    let method = |class: &str| MethodRef { class: class.into(), name: "add".into(), descriptor: "()V".into() };
    let call = |(probe, via)| Call {
        probe,
        caller: method("shop/CartTest"),
        line: Some(31),
        declared_type: Some("shop/Basket".into()),
        receiver: (via == Via::Invoke).then(|| "shop/GiftCart".into()),
        callees: vec![method("shop/GiftCart"), method("shop/Cart")],
        via,
    };
    (200..).zip([Via::Invoke, Via::MethodReference, Via::Reflection, Via::Dispatcher, Via::Request]).map(call).collect()
}

fn framework_methods() -> Vec<FrameworkMethod> {
    let method = MethodRef { class: "shop/Orders".into(), name: "place".into(), descriptor: "(I)V".into() };
    let handlers = [Trigger::Request, Trigger::Event, Trigger::Message, Trigger::Custom]
        .map(|trigger| FrameworkFact::Handler(Handler { trigger, routes: vec!["POST /orders".into()] }));
    let facts = handlers.into_iter().chain([FrameworkFact::UnknownSender, FrameworkFact::LibraryOverride]);
    facts.map(|fact| FrameworkMethod { method: method.clone(), fact }).collect()
}

fn scopes() -> Vec<Scope> {
    let variants = [
        (ScopeKind::Fixture, Framework::None, Outcome::Unfinished),
        (ScopeKind::Shared, Framework::JUnit3, Outcome::Skipped),
        (ScopeKind::Test, Framework::JUnit4, Outcome::Passed),
        (ScopeKind::Test, Framework::JUnitPlatform, Outcome::Failed),
        (ScopeKind::Test, Framework::TestNg, Outcome::Aborted),
    ];
    let scope = |(id, (kind, framework, outcome))| Scope {
        id: ScopeId(id),
        parent: ScopeId(id / 2),
        kind,
        framework,
        class: "shop.CartTest".into(),
        method: "adds".into(),
        name: "adds 😀\n\0".into(),
        selector: "[engine:junit-jupiter]".into(),
        outcome,
        micros: 1 << 40,
    };
    (0..).zip(variants).map(scope).collect()
}
