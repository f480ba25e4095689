//! The bytes of an `.exec` file: big-endian blocks, each led by its type.

use std::borrow::Cow;

use firsthand_classfile::{decode_modified_utf8, encode_modified_utf8};

use crate::error::EXEC_VERSION;
use crate::{Error, Exec, Probes, Session};

const HEADER: u8 = 0x01;
const SESSION: u8 = 0x10;
const CLASS: u8 = 0x11;
const MAGIC: [u8; 2] = [0xc0, 0xc0];

struct Block<'b> {
    /// Where the block starts in the file.
    offset: usize,
    rest: &'b [u8],
}

impl Exec {
    /// Adds a file's content. After an error, all blocks before the faulty one have been added.
    ///
    /// An empty file is valid: JaCoCo creates it when the JVM starts. Nothing is allocated that the file does not hold.
    pub fn read(&mut self, file: &[u8]) -> Result<(), Error> {
        let start = [HEADER, MAGIC[0], MAGIC[1]];
        if !start.starts_with(&file[..file.len().min(start.len())]) {
            return Err(Error::NotExec);
        }
        let mut rest = file;
        while !rest.is_empty() {
            let mut block = Block { offset: file.len() - rest.len(), rest };
            self.read_block(&mut block)?;
            rest = block.rest;
        }
        Ok(())
    }

    fn read_block(&mut self, block: &mut Block<'_>) -> Result<(), Error> {
        match block.array()? {
            // Each JVM that appends to the file starts with a header again.
            [HEADER] if block.array()? == MAGIC => match u16::from_be_bytes(block.array()?) {
                EXEC_VERSION => Ok(()),
                other => Err(Error::ExecVersion(other)),
            },
            [SESSION] => {
                let id = block.text()?.into_owned();
                let start = i64::from_be_bytes(block.array()?);
                let dump = i64::from_be_bytes(block.array()?);
                self.sessions.push(Session { id, start, dump });
                Ok(())
            }
            [CLASS] => {
                let id = u64::from_be_bytes(block.array()?);
                let name = block.text()?;
                let count = block.count()?;
                let probes = Probes { count, bits: block.take(count.div_ceil(8))?.to_vec() };
                self.merge(id, &name, probes).map_err(|_| Error::ExecConflict(name.into_owned()))
            }
            _ => Err(Error::ExecDamaged(block.offset)),
        }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut out = [&[HEADER][..], &MAGIC, &EXEC_VERSION.to_be_bytes()].concat();
        for session in &self.sessions {
            out.push(SESSION);
            put_text(&mut out, &session.id);
            out.extend([session.start, session.dump].iter().flat_map(|time| time.to_be_bytes()));
        }
        for (id, name, probes) in self.classes() {
            out.push(CLASS);
            out.extend(id.to_be_bytes());
            put_text(&mut out, name);
            let mut count = probes.count;
            while count > 0x7f {
                out.push(0x80 | count as u8);
                count >>= 7;
            }
            out.push(count as u8);
            out.extend(&probes.bits);
        }
        out
    }
}

impl<'b> Block<'b> {
    fn take(&mut self, length: usize) -> Result<&'b [u8], Error> {
        self.rest.split_off(..length).ok_or(Error::ExecCut(self.offset))
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N], Error> {
        let (array, rest) = self.rest.split_first_chunk().ok_or(Error::ExecCut(self.offset))?;
        self.rest = rest;
        Ok(*array)
    }

    fn text(&mut self) -> Result<Cow<'b, str>, Error> {
        let length = u16::from_be_bytes(self.array()?);
        self.take(length.into()).map(decode_modified_utf8)
    }

    /// Seven bits a byte, low ones first. Four bytes hold more probes than any class has.
    fn count(&mut self) -> Result<usize, Error> {
        let mut count = 0;
        for shift in [0, 7, 14, 21] {
            let [byte] = self.array()?;
            count |= usize::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(count);
            }
        }
        Err(Error::ExecDamaged(self.offset))
    }
}

/// Text past the format's 65,535 bytes is cut between characters.
fn put_text(out: &mut Vec<u8>, text: &str) {
    let bytes = encode_modified_utf8(text);
    let starts_character = |at: &u16| bytes.get(usize::from(*at)).is_none_or(|byte| byte & 0xc0 != 0x80);
    let length = (0..=u16::try_from(bytes.len()).unwrap_or(u16::MAX)).rfind(starts_character).unwrap_or(0);
    out.extend(length.to_be_bytes());
    out.extend(&bytes[..length.into()]);
}
