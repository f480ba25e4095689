//! Writes a JSON document that is never in memory as a whole, with each key and each entry of a list on its own line.
//!
//! A [`List`] makes its entries only while it is written, in parallel and a batch at a time. It hands their JSON to the
//! serializer as bytes, which [`write_document`] copies as they are. So these types are of no use with another serializer.

use std::borrow::Cow;
use std::io::{self, Write};
use std::ops::Range;

use rayon::prelude::*;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::ser::{Error, SerializeSeq};
use serde::{Serialize, Serializer};
use serde_json::ser::Formatter;

const ENTRIES_PER_JOB: usize = 32;
const ENTRIES_PER_BATCH: usize = 32 * ENTRIES_PER_JOB;
/// Room for a job's entries of the usual size. A buffer that grows is copied, and one of another size is not reused.
const BYTES_PER_JOB: usize = 32 << 10;
const BETWEEN_LINES: &[u8] = b",\n";

pub(super) fn write_document(document: &impl Serialize, out: &mut impl Write) -> io::Result<()> {
    document.serialize(&mut serde_json::Serializer::with_formatter(&mut *out, LineFormatter))?;
    out.write_all(b"\n")
}

/// An array of `T`.
pub(super) struct List<'a, T> {
    len: usize,
    entry_at: Box<dyn Fn(usize) -> T + Sync + 'a>,
}

impl<'a, T: Serialize> List<'a, T> {
    /// One entry for each of the `sources`, which should be small: references or ids.
    pub fn new<S: Copy + Sync + 'a>(sources: impl IntoIterator<Item = S>, entry: impl Fn(S) -> T + Sync + 'a) -> Self {
        let sources = Vec::from_iter(sources);
        Self { len: sources.len(), entry_at: Box::new(move |position| entry(sources[position])) }
    }

    /// The JSON of the entries from `start` on, in one piece for each job.
    fn batch(&self, start: usize) -> serde_json::Result<Vec<JsonBytes>> {
        let end = self.len.min(start + ENTRIES_PER_BATCH);
        let job_starts = (start..end).into_par_iter().step_by(ENTRIES_PER_JOB);
        job_starts.map(|job_start| self.lines(job_start..end.min(job_start + ENTRIES_PER_JOB))).collect()
    }

    fn lines(&self, positions: Range<usize>) -> serde_json::Result<JsonBytes> {
        let mut bytes = Vec::with_capacity(BYTES_PER_JOB);
        for position in positions {
            if !bytes.is_empty() {
                bytes.extend(BETWEEN_LINES);
            }
            serde_json::to_writer(&mut bytes, &(self.entry_at)(position))?;
        }
        Ok(JsonBytes(bytes))
    }
}

impl<T: Serialize> Serialize for List<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut array = serializer.serialize_seq(None)?;
        let mut batch = self.batch(0).map_err(Error::custom)?;
        for start in (0..self.len).step_by(ENTRIES_PER_BATCH) {
            // Each batch is written while the next is made.
            let mut next = Ok(Vec::new());
            rayon::in_place_scope(|scope| {
                scope.spawn(|_| next = self.batch(start + ENTRIES_PER_BATCH));
                batch.iter().try_for_each(|piece| array.serialize_element(piece))
            })?;
            batch = next.map_err(Error::custom)?;
        }
        array.end()
    }
}

impl<T: JsonSchema> JsonSchema for List<'_, T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        Vec::<T>::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        Vec::<T>::json_schema(generator)
    }
}

/// For `serialize_with`, on a small object of the document.
pub(super) fn on_one_line<S: Serializer>(value: &impl Serialize, serializer: S) -> Result<S::Ok, S::Error> {
    JsonBytes(serde_json::to_vec(value).map_err(Error::custom)?).serialize(serializer)
}

struct JsonBytes(Vec<u8>);

impl Serialize for JsonBytes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.0)
    }
}

struct LineFormatter;

impl Formatter for LineFormatter {
    fn begin_object_key<W: ?Sized + Write>(&mut self, out: &mut W, is_first: bool) -> io::Result<()> {
        start_line(out, is_first)
    }

    fn begin_array_value<W: ?Sized + Write>(&mut self, out: &mut W, is_first: bool) -> io::Result<()> {
        start_line(out, is_first)
    }

    fn write_byte_array<W: ?Sized + Write>(&mut self, out: &mut W, json: &[u8]) -> io::Result<()> {
        out.write_all(json)
    }
}

fn start_line(out: &mut (impl Write + ?Sized), is_first: bool) -> io::Result<()> {
    out.write_all(if is_first { b"\n" } else { BETWEEN_LINES })
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;

    fn written(document: &impl Serialize) -> String {
        let mut bytes = Vec::new();
        write_document(document, &mut bytes).unwrap();
        String::from_utf8(bytes).unwrap()
    }

    #[test]
    fn each_key_and_entry_has_a_line() {
        #[derive(Serialize)]
        struct Document {
            #[serde(serialize_with = "on_one_line")]
            small: [u8; 2],
            empty: List<'static, u8>,
            list: List<'static, [u8; 2]>,
        }
        let document = Document {
            small: [1, 2],
            empty: List::new(Vec::new(), |number: u8| number),
            list: List::new([3, 4], |number| [number, number]),
        };
        assert_eq!(written(&document), "{\n\"small\":[1,2],\n\"empty\":[],\n\"list\":[\n[3,3],\n[4,4]]}\n");
    }

    #[test]
    fn jobs_and_batches_leave_no_seam() {
        for len in [ENTRIES_PER_JOB + 1, ENTRIES_PER_BATCH, 2 * ENTRIES_PER_BATCH + 1] {
            let numbers: Vec<_> = (0..len).map(|number| number.to_string()).collect();
            assert_eq!(written(&List::new(0..len, |number| number)), format!("[\n{}]\n", numbers.join(",\n")));
        }
    }

    #[test]
    fn entries_are_made_at_most_one_batch_ahead_of_the_output() {
        let made = AtomicUsize::new(0);
        let list = List::new(0..10 * ENTRIES_PER_BATCH, |_| made.fetch_add(1, Ordering::Relaxed));
        let mut full_disk: &mut [u8] = &mut [0; 100];
        assert_eq!(write_document(&list, &mut full_disk).unwrap_err().kind(), io::ErrorKind::WriteZero);
        assert_eq!(made.load(Ordering::Relaxed), 2 * ENTRIES_PER_BATCH);
    }
}
