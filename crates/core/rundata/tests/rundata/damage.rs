//! Files that are cut, changed, foreign or past a limit.

use std::io::{self, Write};

use firsthand_rundata::{
    Call, Ending, FORMAT_VERSION, HitSet, InlinedLine, MAX_PROBES, ReadError, Record, RecordedClass, Run, ScopeId, Via,
    Writer,
};

use crate::{END, file_of, run_of, sample};

const HEADER_BYTES: usize = 10;

/// A file of three blocks, and where each ends.
fn three_blocks() -> (Vec<u8>, [usize; 3]) {
    let blocks: [&[Record]; 3] = [&[Record::Warning("first".into())], &[Record::Warning("second".into())], &[END]];
    (file_of(&blocks), [1, 2, 3].map(|count| file_of(&blocks[..count]).len()))
}

#[test]
fn file_cut_anywhere_keeps_its_whole_blocks() {
    let (file, ends) = three_blocks();
    for length in 0..file.len() {
        let run = Run::read(&file[..length]).unwrap();
        let whole = ends.iter().filter(|end| **end <= length).count();
        assert_eq!((run.ending, run.warnings.len(), run.ended_unix_millis), (Ending::Cut, whole, None), "{length}");
    }
}

#[test]
fn any_changed_bit_is_noticed_and_keeps_the_blocks_before_it() {
    let (file, ends) = three_blocks();
    for bit in HEADER_BYTES * 8..file.len() * 8 {
        let mut changed = file.clone();
        changed[bit / 8] ^= 1 << (bit % 8);
        let run = Run::read(&changed).unwrap();
        assert!(matches!(run.ending, Ending::Damaged | Ending::Cut), "bit {bit}");
        assert_eq!(run.warnings.len(), ends.iter().filter(|end| **end <= bit / 8).count(), "bit {bit}");
    }
}

/// A machine that loses power may leave zeros, and a script may join two files.
#[test]
fn file_with_more_after_its_end_is_not_complete() {
    let file = three_blocks().0;
    for tail in [&[0; 64], &file[..]] {
        let run = Run::read(&[&file, tail].concat()).unwrap();
        assert!(run.ending != Ending::Complete && run.warnings.len() == 2, "{run:?}");
    }
}

#[test]
fn foreign_files_and_other_versions_are_refused() {
    let mut file = three_blocks().0;
    let with_unix_line_ends = [&file[..5], &file[6..]].concat();
    for foreign in [&b"\x01\xc0\xc0\x10\x07"[..], b"{}", &with_unix_line_ends] {
        assert_eq!(Run::read(foreign), Err(ReadError::Foreign));
    }
    file[8..HEADER_BYTES].copy_from_slice(&(FORMAT_VERSION + 1).to_le_bytes());
    assert_eq!(Run::read(&file), Err(ReadError::UnknownVersion(FORMAT_VERSION + 1)));
}

#[test]
fn probe_numbers_end_below_the_limit() {
    let sample = sample::content().1;
    for (last, ending) in
        [(MAX_PROBES - 1, Ending::Complete), (MAX_PROBES, Ending::Damaged), (u32::MAX, Ending::Damaged)]
    {
        let records = [
            Record::HitSet(HitSet::new(&[1, last])),
            // It has five planned probes and two marks.
            Record::Class(RecordedClass { first_probe: last - 6, ..sample.classes[0].clone() }),
            Record::Call(Box::new(Call { probe: last, ..sample.calls[0].spelled() })),
            Record::Inlined(InlinedLine { probe: last, ..sample.inlined[0].clone() }),
        ];
        records.into_iter().for_each(|record| assert_eq!(run_of(&[record]).ending, ending, "{last}"));
    }
    let half = Record::Class(RecordedClass { planned_probes: MAX_PROBES / 2, ..sample.classes[0].clone() });
    assert_eq!(run_of(&[half.clone(), half]).ending, Ending::Damaged, "classes that overlap count apart");
}

#[test]
fn hits_of_an_unknown_set_are_damage() {
    assert_eq!(run_of(&[Record::Hits { scope: ScopeId::ROOT, set: 0 }]).ending, Ending::Damaged);
}

#[test]
fn call_with_a_name_that_no_record_gave_is_damage() {
    let method = Record::CallMethod(sample::content().1.calls[0].spelled().caller);
    let class = Record::CallClass("shop/Cart".into());
    let whole = Call {
        probe: 1,
        caller: 0,
        line: None,
        declared_type: None,
        receiver: Some(0),
        callees: vec![0],
        via: Via::Invoke,
    };
    let cases = [
        (whole.clone(), Ending::Complete),
        (Call { caller: 1, ..whole.clone() }, Ending::Damaged),
        (Call { callees: vec![0, 1], ..whole.clone() }, Ending::Damaged),
        (Call { receiver: Some(1), ..whole.clone() }, Ending::Damaged),
        (Call { declared_type: Some(1), ..whole }, Ending::Damaged),
    ];
    for (call, ending) in cases {
        assert_eq!(run_of(&[method.clone(), class.clone(), Record::NumberedCall(call)]).ending, ending);
    }
}

#[test]
fn block_with_a_right_checksum_and_wrong_content_is_damage() {
    let end = lz4_flex::compress_prepend_size(&[8, 0, 0]);
    let unknown_record = lz4_flex::compress_prepend_size(&[99]);
    let oversized = [&u32::MAX.to_le_bytes(), &end[4..]].concat();
    for (payload, ending) in [(end, Ending::Complete), (unknown_record, Ending::Damaged), (oversized, Ending::Damaged)]
    {
        let frame = [payload.len() as u32, crc32fast::hash(&payload)].map(u32::to_le_bytes).concat();
        assert_eq!(Run::read(&[file_of(&[]), frame, payload].concat()).unwrap().ending, ending);
    }
}

#[test]
fn block_that_compresses_very_well_is_read() {
    let probes = Vec::from_iter(0..4_000_000);
    assert!(run_of(&[Record::HitSet(HitSet::new(&probes))]).hit_sets == [probes]);
}

/// Sets are numbered by position, so after a lost block tests would get each other's hits.
#[test]
fn disk_that_was_full_for_a_while_leaves_a_cut_file() {
    struct Disk {
        file: Vec<u8>,
        writes: usize,
    }
    impl Write for Disk {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.writes += 1;
            if self.writes == 3 { Err(io::ErrorKind::StorageFull.into()) } else { self.file.write(bytes) }
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let mut disk = Disk { file: Vec::new(), writes: 0 };
    let mut writer = Writer::new(&mut disk).unwrap();
    let set = |probe| Record::HitSet(HitSet::new(&[probe]));
    let written =
        [set(1), set(2), set(3), END].map(|record| writer.push(&record).and_then(|()| writer.flush()).is_ok());
    let run = Run::read(&disk.file).unwrap();
    assert_eq!((written, run.ending, run.hit_sets), ([true, false, false, false], Ending::Cut, vec![vec![1]]));
}
