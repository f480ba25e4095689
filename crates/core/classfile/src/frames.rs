//! Stack map frames (JVMS 4.7.4).

use crate::bytes::{Put, Reader};
use crate::positions::Positions;
use crate::{Error, Pool, PoolIndex, Result};

const MALFORMED: Error = Error::Malformed("stack map");

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Type {
    /// A type that is its tag alone, from `top` (0) to `uninitializedThis` (6).
    Plain(u8),
    Object(PoolIndex),
    /// The result of the `new` instruction at this position.
    Uninitialized(usize),
}

pub(crate) const TOP: Type = Type::Plain(0);
pub(crate) const INTEGER: Type = Type::Plain(1);
pub(crate) const FLOAT: Type = Type::Plain(2);
pub(crate) const DOUBLE: Type = Type::Plain(3);
pub(crate) const LONG: Type = Type::Plain(4);
pub(crate) const NULL: Type = Type::Plain(5);
pub(crate) const UNINITIALIZED_THIS: Type = Type::Plain(6);

/// A frame as it is stored: the locals are given as a change to those of the frame before.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Frame {
    pub at: usize,
    pub locals: Locals,
    pub stack: Vec<Type>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Locals {
    Same,
    Chop(u8),
    Append(Vec<Type>),
    Full(Vec<Type>),
}

impl Type {
    pub fn of(pool: &mut Pool<'_>, descriptor: &str) -> Result<Self> {
        Ok(match descriptor {
            "J" => LONG,
            "D" => DOUBLE,
            "F" => FLOAT,
            _ if descriptor.len() == 1 => INTEGER,
            _ => {
                let class = descriptor.strip_prefix('L').and_then(|rest| rest.strip_suffix(';'));
                Self::Object(pool.add_class(class.unwrap_or(descriptor))?)
            }
        })
    }

    pub fn slots(self) -> usize {
        if self == LONG || self == DOUBLE { 2 } else { 1 }
    }
}

impl Locals {
    /// The types that the frame spells out.
    pub fn listed(&self) -> &[Type] {
        if let Self::Append(types) | Self::Full(types) = self { types } else { &[] }
    }

    /// Turns the locals of the frame before into those of this one.
    pub fn apply(&self, locals: &mut Vec<Type>) -> Result<()> {
        match self {
            Self::Same => {}
            Self::Chop(count) => locals.truncate(locals.len().checked_sub((*count).into()).ok_or(MALFORMED)?),
            Self::Append(more) => locals.extend(more),
            Self::Full(all) => locals.clone_from(all),
        }
        Ok(())
    }
}

pub(crate) fn read(reader: &mut Reader<'_>, positions: &Positions) -> Result<Vec<Frame>> {
    let read_type = |reader: &mut Reader<'_>| match reader.u8()? {
        tag @ 0..=6 => Ok(Type::Plain(tag)),
        7 => reader.index().map(Type::Object),
        8 => positions.instruction(reader.u16()?.into()).map(Type::Uninitialized),
        _ => Err(MALFORMED),
    };
    let mut next_offset = 0;
    reader.list(|reader| {
        let kind = reader.u8()?;
        let delta = match kind {
            0..=127 => u16::from(kind % 64),
            128..=246 => return Err(MALFORMED),
            _ => reader.u16()?,
        };
        let locals = match kind {
            248..=250 => Locals::Chop(251 - kind),
            252..=254 => Locals::Append(reader.items(usize::from(kind - 251), read_type)?),
            255 => Locals::Full(reader.list(read_type)?),
            _ => Locals::Same,
        };
        let stack = match kind {
            64..=127 | 247 => vec![read_type(reader)?],
            255 => reader.list(read_type)?,
            _ => Vec::new(),
        };
        let offset = next_offset + usize::from(delta);
        next_offset = offset + 1;
        Ok(Frame { at: positions.instruction(offset)?, locals, stack })
    })
}

pub(crate) fn write(frames: &[Frame], offsets: &[usize], out: &mut Vec<u8>) -> Result<()> {
    let write_types = |types: &[Type], out: &mut Vec<u8>| {
        for value in types {
            match *value {
                Type::Plain(tag) => out.push(tag),
                Type::Object(class) => {
                    out.push(7);
                    out.put_index(class);
                }
                Type::Uninitialized(at) => {
                    out.push(8);
                    out.put16(offsets[at] as u16);
                }
            }
        }
    };
    out.put_count(frames.len())?;
    let mut next_offset = 0;
    for frame in frames {
        let delta = offsets[frame.at].checked_sub(next_offset).ok_or(MALFORMED)? as u16;
        next_offset = offsets[frame.at] + 1;
        let kind = match (&frame.locals, frame.stack.len()) {
            (Locals::Same, depth @ 0..=1) if delta < 64 => 64 * depth as u8 + delta as u8,
            (Locals::Same, 0) => 251,
            (Locals::Same, 1) => 247,
            (Locals::Chop(count), 0) => 251 - count,
            (Locals::Append(more), 0) => 251 + more.len() as u8,
            (Locals::Full(_), _) => 255,
            _ => return Err(MALFORMED),
        };
        out.push(kind);
        if kind > 127 {
            out.put16(delta);
        }
        match &frame.locals {
            Locals::Append(more) => write_types(more, out),
            Locals::Full(all) => {
                out.put_count(all.len())?;
                write_types(all, out);
                out.put_count(frame.stack.len())?;
            }
            Locals::Same | Locals::Chop(_) => {}
        }
        write_types(&frame.stack, out);
    }
    Ok(())
}
