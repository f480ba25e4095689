//! Whatever is read from an `.exec` file, whole or not, can be written and read again.
#![no_main]

use firsthand_fuzz as _;
use firsthand_jacoco::Exec;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let mut exec = Exec::default();
let mut again = Exec::default();
    let _ = exec.read(file).map_err(|error| error.to_string());
    again.read(&exec.to_bytes()).expect("our own file is valid");
    assert_eq!(again.sessions.len(), exec.sessions.len());
    assert!(again.classes().map(|(id, _, probes)| (id, probes)).eq(exec.classes().map(|(id, _, probes)| (id, probes))));
});
