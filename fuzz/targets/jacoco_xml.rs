//! A report that is accepted can be written and read again.
#![no_main]

use firsthand_fuzz as _;
use firsthand_jacoco::Report;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    if let Ok(report) = Report::from_xml(file) {
        let mut written = Vec::new();
        report.write_xml(&mut written).expect("memory takes any bytes");
        let again = Report::from_xml(&written).expect("our own report is valid");
        assert_eq!((again.counters, again.packages.len()), (report.counters, report.packages.len()));
    }
});
