//! Method bodies: the `Code` attribute (JVMS 4.7.3), with positions in the instruction list in place of byte offsets.

use crate::bytes::{Put, Reader};
use crate::frames::{self, Frame, Type};
use crate::positions::Positions;
use crate::{Error, Insn, Pool, PoolIndex, Result};

const MAX_CODE_BYTES: usize = 65_535;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Code {
    pub max_stack: u16,
    pub max_locals: u16,
    /// Never empty once decoded.
    pub insns: Vec<Insn>,
    pub handlers: Vec<Handler>,
    /// Each with the index of its name, in the order of the file.
    pub(crate) tables: Vec<(PoolIndex, Table)>,
}

/// A row of the exception table. `end` is exclusive, and may be the number of instructions.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Handler {
    pub start: usize,
    pub end: usize,
    pub handler: usize,
    /// `None` catches everything.
    pub catch_type: Option<PoolIndex>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct LineEntry {
    pub at: usize,
    pub line: u16,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct LocalVariable {
    pub start: usize,
    pub end: usize,
    pub name: PoolIndex,
    pub descriptor: PoolIndex,
    pub slot: u16,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Table {
    Lines(Vec<LineEntry>),
    Variables(Vec<LocalVariable>),
    VariableTypes(Vec<LocalVariable>),
    Frames(Vec<Frame>),
    Other(Vec<u8>),
}

impl Code {
    /// A body without branches or handlers, which therefore needs no frames.
    pub fn straight(max_stack: u16, max_locals: u16, insns: Vec<Insn>) -> Self {
        Self { max_stack, max_locals, insns, handlers: Vec::new(), tables: Vec::new() }
    }

    /// The rows of the line tables, in the order of the file.
    pub fn line_entries(&self) -> impl Iterator<Item = LineEntry> {
        self.tables.iter().flat_map(|(_, table)| if let Table::Lines(rows) = table { &rows[..] } else { &[] }).copied()
    }

    /// The line of each instruction. Of several rows for one instruction, the last counts.
    pub fn lines(&self) -> Vec<Option<u16>> {
        let mut lines = vec![None; self.insns.len()];
        for entry in self.line_entries() {
            lines[entry.at] = Some(entry.line);
        }
        for at in 1..lines.len() {
            lines[at] = lines[at].or(lines[at - 1]);
        }
        lines
    }

    pub fn local_variables(&self) -> impl Iterator<Item = &LocalVariable> {
        self.tables.iter().flat_map(|(_, table)| if let Table::Variables(rows) = table { &rows[..] } else { &[] })
    }

    /// The instructions that have a stack map frame.
    pub fn frame_positions(&self) -> impl Iterator<Item = usize> {
        self.frames().iter().map(|frame| frame.at)
    }

    /// The `new` instructions whose objects a frame holds before their constructor has run.
    pub fn unfinished_objects(&self) -> impl Iterator<Item = usize> {
        let types = self.frames().iter().flat_map(|frame| frame.stack.iter().chain(frame.locals.listed()));
        types.filter_map(|value| if let Type::Uninitialized(at) = value { Some(*at) } else { None })
    }

    pub(crate) fn frames(&self) -> &[Frame] {
        let frames =
            self.tables.iter().find_map(|(_, table)| if let Table::Frames(rows) = table { Some(rows) } else { None });
        frames.map_or(&[], Vec::as_slice)
    }

    pub(crate) fn decode(data: &[u8], pool: &Pool<'_>) -> Result<Self> {
        let mut reader = Reader::new(data);
        let max_stack = reader.u16()?;
        let max_locals = reader.u16()?;
        let length = reader.u32()? as usize;
        if !(1..=MAX_CODE_BYTES).contains(&length) {
            return Err(Error::Malformed("code length"));
        }
        let mut code = Reader::new(reader.take(length)?);
        let mut insns = Vec::with_capacity(length / 2 + 1);
        let mut positions = Positions::new(length);
        while code.remaining() > 0 {
            positions.set(code.position(), insns.len());
            insns.push(Insn::read(&mut code)?);
        }
        positions.set(length, insns.len());
        for insn in &mut insns {
            insn.targets_mut(|target| positions.instruction(*target).map(|at| *target = at))?;
        }
        let handlers = reader.list(|reader| {
            Ok(Handler {
                start: positions.instruction(reader.u16()?.into())?,
                end: positions.boundary(reader.u16()?.into())?,
                handler: positions.instruction(reader.u16()?.into())?,
                catch_type: Some(reader.index()?).filter(|index| *index != PoolIndex(0)),
            })
        })?;
        let tables = reader.list(|reader| {
            let name = reader.index()?;
            let length = reader.u32()?;
            Ok((name, Table::decode(pool.utf8(name)?, reader.take(length as usize)?, &positions)?))
        })?;
        reader.finish()?;
        Ok(Self { max_stack, max_locals, insns, handlers, tables })
    }

    pub(crate) fn encode(&self) -> Result<Vec<u8>> {
        let mut offsets = Vec::with_capacity(self.insns.len() + 1);
        let mut length = 0;
        for insn in &self.insns {
            offsets.push(length);
            length += insn.size(length);
        }
        offsets.push(length);
        if length > MAX_CODE_BYTES {
            return Err(Error::CodeTooLong);
        }
        let mut code = Vec::with_capacity(length);
        self.insns.iter().try_for_each(|insn| insn.write(&mut code, |target| offsets[target]))?;

        let mut out = Vec::with_capacity(2 * length + 64);
        out.put16(self.max_stack);
        out.put16(self.max_locals);
        out.put32(length as u32);
        out.extend_from_slice(&code);
        out.put_count(self.handlers.len())?;
        for handler in &self.handlers {
            for at in [handler.start, handler.end, handler.handler] {
                out.put16(offsets[at] as u16);
            }
            out.put16(handler.catch_type.map_or(0, u16::from));
        }
        out.put_count(self.tables.len())?;
        for (name, table) in &self.tables {
            out.put_index(*name);
            out.put32(0);
            let start = out.len();
            table.encode(&offsets, &mut out)?;
            let length = (out.len() - start) as u32;
            out[start - 4..start].copy_from_slice(&length.to_be_bytes());
        }
        Ok(out)
    }
}

impl Table {
    fn decode(name: &str, data: &[u8], positions: &Positions) -> Result<Self> {
        let mut reader = Reader::new(data);
        // The JVM accepts debug rows that point into the middle of an instruction. They mean nothing, and are dropped.
        let variables = |reader: &mut Reader<'_>| -> Result<Vec<LocalVariable>> {
            let rows = reader.list(|reader| {
                let start = usize::from(reader.u16()?);
                let length = usize::from(reader.u16()?);
                let name = reader.index()?;
                let descriptor = reader.index()?;
                let slot = reader.u16()?;
                let range = positions.boundary(start).ok().zip(positions.boundary(start + length).ok());
                Ok(range.map(|(start, end)| LocalVariable { start, end, name, descriptor, slot }))
            })?;
            Ok(rows.into_iter().flatten().collect())
        };
        Ok(match name {
            "LineNumberTable" => {
                let rows = reader.list(|reader| {
                    let offset = reader.u16()?;
                    let line = reader.u16()?;
                    Ok(positions.instruction(offset.into()).ok().map(|at| LineEntry { at, line }))
                })?;
                Self::Lines(rows.into_iter().flatten().collect())
            }
            "LocalVariableTable" => Self::Variables(variables(&mut reader)?),
            "LocalVariableTypeTable" => Self::VariableTypes(variables(&mut reader)?),
            "StackMapTable" => Self::Frames(frames::read(&mut reader, positions)?),
            _ => Self::Other(data.to_vec()),
        })
    }

    fn encode(&self, offsets: &[usize], out: &mut Vec<u8>) -> Result<()> {
        match self {
            Self::Lines(rows) => {
                out.put_count(rows.len())?;
                for row in rows {
                    out.put16(offsets[row.at] as u16);
                    out.put16(row.line);
                }
            }
            Self::Variables(rows) | Self::VariableTypes(rows) => {
                out.put_count(rows.len())?;
                for row in rows {
                    let start = offsets[row.start] as u16;
                    let end = offsets[row.end] as u16;
                    out.put16(start);
                    out.put16(end - start);
                    out.put_index(row.name);
                    out.put_index(row.descriptor);
                    out.put16(row.slot);
                }
            }
            Self::Frames(rows) => frames::write(rows, offsets, out)?,
            Self::Other(data) => out.extend_from_slice(data),
        }
        Ok(())
    }
}
