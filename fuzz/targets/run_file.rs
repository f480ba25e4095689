//! Every position that a run hands out lies inside its lists.
#![no_main]

use firsthand_fuzz as _;
use firsthand_rundata::{FORMAT_VERSION, Meaning, Run};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    check(file);
    // Mutations of compressed bytes mostly break the compression, so the input also goes in as plain records.
    let payload = lz4_flex::compress_prepend_size(file);
    let length = (payload.len() as u32).to_le_bytes();
    check(&[b"FHRUN\r\n\x1a", &FORMAT_VERSION.to_le_bytes()[..], &length, &[0; 4], &payload].concat());
});

fn check(file: &[u8]) {
    let Ok(run) = Run::read(file) else { return };
    assert!(run.scopes.iter().filter_map(|(_, set)| *set).all(|set| set < run.hit_sets.len()));
    let meanings = run.meanings();
    for meaning in run.hit_sets.iter().flatten().filter_map(|probe| meanings.of(*probe)) {
        assert!(match meaning {
            Meaning::Planned { class, probe } => probe < run.classes[class].planned_probes as usize,
            Meaning::Mark { class, mark } => mark < run.classes[class].marks.len(),
            Meaning::Call(call) => call < run.calls.len(),
            Meaning::Inlined(line) => line < run.inlined.len(),
            Meaning::InlinedProbes(position) => position < run.inlined_probes.len(),
        });
    }
}
