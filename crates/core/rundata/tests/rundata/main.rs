//! Run files, written and read through the public interface.

mod damage;
mod footprints;
mod hits;
mod sample;

use firsthand_rundata::{Ending, Record, Run, Writer};

const END: Record = Record::End { unix_millis: 2000, ending: Ending::Complete };

fn file_of(blocks: &[&[Record]]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut writer = Writer::new(&mut file).unwrap();
    for block in blocks {
        block.iter().for_each(|record| writer.push(record).unwrap());
        writer.flush().unwrap();
    }
    file
}

fn run_of(records: &[Record]) -> Run {
    Run::read(&file_of(&[records, &[END]])).unwrap()
}
