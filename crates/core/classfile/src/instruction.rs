//! Single instructions, and their encodings (JVMS chapter 6).

use crate::bytes::{Put, Reader};
use crate::{Error, PoolIndex, Result, op};

/// An instruction in its general form: `aload_0` and `wide aload` both have the opcode `ALOAD`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Insn {
    pub op: u8,
    pub operand: Operand,
    /// The encoding that was read, so that it can be written again. A larger one is used if the operand needs it.
    width: Width,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Operand {
    None,
    /// The value of `bipush` or `sipush`, or the element type of `newarray`.
    Int(i16),
    Local(u16),
    Increment(u16, i16),
    Pool(PoolIndex),
    /// A constant and the count byte of `invokeinterface` or `multianewarray`.
    PoolAndCount(PoolIndex, u8),
    /// The position of the target in the list of instructions.
    Jump(usize),
    Switch(Box<Switch>),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Switch {
    pub default: usize,
    /// Keys and the positions of their targets. A `tableswitch` has a row for every key in its range.
    pub cases: Vec<(i32, usize)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Width {
    Shortest,
    /// A one-byte local, even where the opcode could carry it.
    Byte,
    Wide,
}

impl Insn {
    pub const fn new(op: u8, operand: Operand) -> Self {
        Self { op, operand, width: Width::Shortest }
    }

    pub const fn simple(op: u8) -> Self {
        Self::new(op, Operand::None)
    }

    /// The shortest instruction that pushes `value`.
    pub fn push(value: i16) -> Self {
        match value {
            -1..=5 => Self::simple((i16::from(op::ICONST_0) + value) as u8),
            -128..=127 => Self::new(op::BIPUSH, Operand::Int(value)),
            _ => Self::new(op::SIPUSH, Operand::Int(value)),
        }
    }

    pub fn local(&self) -> Option<u16> {
        match self.operand {
            Operand::Local(slot) | Operand::Increment(slot, _) => Some(slot),
            _ => None,
        }
    }

    pub fn constant(&self) -> Option<PoolIndex> {
        match self.operand {
            Operand::Pool(index) | Operand::PoolAndCount(index, _) => Some(index),
            _ => None,
        }
    }

    pub fn jump_target(&self) -> Option<usize> {
        match self.operand {
            Operand::Jump(target) => Some(target),
            _ => None,
        }
    }

    pub fn switch(&self) -> Option<&Switch> {
        match &self.operand {
            Operand::Switch(switch) => Some(switch),
            _ => None,
        }
    }

    /// Includes `invokedynamic`.
    pub fn is_invoke(&self) -> bool {
        (op::INVOKEVIRTUAL..=op::INVOKEDYNAMIC).contains(&self.op)
    }

    pub fn is_return(&self) -> bool {
        (op::IRETURN..=op::RETURN).contains(&self.op)
    }

    /// Whether the next instruction in the list can run after this one.
    pub fn falls_through(&self) -> bool {
        !matches!(self.op, op::GOTO | op::RET..=op::RETURN | op::ATHROW)
    }

    pub(crate) fn targets_mut(&mut self, mut change: impl FnMut(&mut usize) -> Result<()>) -> Result<()> {
        match &mut self.operand {
            Operand::Jump(target) => change(target),
            Operand::Switch(switch) => {
                change(&mut switch.default)?;
                switch.cases.iter_mut().try_for_each(|(_, target)| change(target))
            }
            _ => Ok(()),
        }
    }

    /// Reads the instruction at the reader's position. Targets come back as byte offsets.
    pub(crate) fn read(reader: &mut Reader<'_>) -> Result<Self> {
        let offset = reader.position();
        let target = |distance: i32| offset.checked_add_signed(distance as isize).ok_or(Error::Malformed("jump"));
        let wide = |op, operand| Ok(Self { op, operand, width: Width::Wide });
        let short_form = |first: u8, number: u8| Ok(Self::new(first + number / 4, Operand::Local((number % 4).into())));
        let op = reader.u8()?;
        let operand = match op {
            op::BIPUSH | op::NEWARRAY => Operand::Int((reader.u8()? as i8).into()),
            op::SIPUSH => Operand::Int(reader.u16()? as i16),
            op::LDC => Operand::Pool(PoolIndex(reader.u8()?.into())),
            op::LDC_W => return wide(op::LDC, Operand::Pool(reader.index()?)),
            op::ILOAD..=op::ALOAD | op::ISTORE..=op::ASTORE | op::RET => {
                return Ok(Self { op, operand: Operand::Local(reader.u8()?.into()), width: Width::Byte });
            }
            op::ILOAD_0..=op::ALOAD_3 => return short_form(op::ILOAD, op - op::ILOAD_0),
            op::ISTORE_0..=op::ASTORE_3 => return short_form(op::ISTORE, op - op::ISTORE_0),
            op::IINC => Operand::Increment(reader.u8()?.into(), (reader.u8()? as i8).into()),
            op::WIDE => {
                return match reader.u8()? {
                    op::IINC => wide(op::IINC, Operand::Increment(reader.u16()?, reader.u16()? as i16)),
                    op @ (op::ILOAD..=op::ALOAD | op::ISTORE..=op::ASTORE | op::RET) => {
                        wide(op, Operand::Local(reader.u16()?))
                    }
                    other => Err(Error::UnknownOpcode(other)),
                };
            }
            op::IFEQ..=op::JSR | op::IFNULL | op::IFNONNULL => Operand::Jump(target((reader.u16()? as i16).into())?),
            op::GOTO_W => return wide(op::GOTO, Operand::Jump(target(reader.i32()?)?)),
            op::JSR_W => return wide(op::JSR, Operand::Jump(target(reader.i32()?)?)),
            op::TABLESWITCH | op::LOOKUPSWITCH => {
                reader.take(switch_padding(offset))?;
                let default = target(reader.i32()?)?;
                let cases = if op == op::TABLESWITCH {
                    let mut keys = reader.i32()?..=reader.i32()?;
                    let count = usize::try_from(i64::from(*keys.end()) - i64::from(*keys.start()) + 1);
                    let count = count.ok().filter(|count| *count > 0).ok_or(Error::Malformed("switch"))?;
                    reader.items(count, |reader| Ok((keys.next().unwrap_or_default(), target(reader.i32()?)?)))?
                } else {
                    let count = reader.u32()?;
                    reader.items(count as usize, |reader| Ok((reader.i32()?, target(reader.i32()?)?)))?
                };
                Operand::Switch(Box::new(Switch { default, cases }))
            }
            op::LDC2_W
            | op::GETSTATIC..=op::INVOKESTATIC
            | op::NEW
            | op::ANEWARRAY
            | op::CHECKCAST
            | op::INSTANCEOF => Operand::Pool(reader.index()?),
            op::INVOKEINTERFACE => Operand::PoolAndCount(reader.index()?, (reader.u16()? >> 8) as u8),
            op::INVOKEDYNAMIC => Operand::Pool(PoolIndex((reader.u32()? >> 16) as u16)),
            op::MULTIANEWARRAY => Operand::PoolAndCount(reader.index()?, reader.u8()?),
            _ if op > op::JSR_W => return Err(Error::UnknownOpcode(op)),
            _ => Operand::None,
        };
        Ok(Self::new(op, operand))
    }

    /// Appends the instruction to the code in `out`. `offset_of` gives the byte offset of a target.
    pub(crate) fn write(&self, out: &mut Vec<u8>, offset_of: impl Fn(usize) -> usize) -> Result<()> {
        let op = self.op;
        let offset = out.len();
        let distance = |target: usize| (offset_of(target) as i64 - offset as i64) as i32;
        match &self.operand {
            Operand::None => out.push(op),
            Operand::Int(value) if op == op::SIPUSH => put_with(out, op, *value as u16),
            Operand::Int(value) => out.extend([op, *value as u8]),
            Operand::Local(slot) => match self.size(offset) {
                1 if op < op::ISTORE => out.push(op::ILOAD_0 + (op - op::ILOAD) * 4 + *slot as u8),
                1 => out.push(op::ISTORE_0 + (op - op::ISTORE) * 4 + *slot as u8),
                2 => out.extend([op, *slot as u8]),
                _ => {
                    out.push(op::WIDE);
                    put_with(out, op, *slot);
                }
            },
            Operand::Increment(slot, step) if self.size(offset) == 3 => out.extend([op, *slot as u8, *step as u8]),
            Operand::Increment(slot, step) => {
                out.push(op::WIDE);
                put_with(out, op, *slot);
                out.put16(*step as u16);
            }
            Operand::Pool(index) | Operand::PoolAndCount(index, _) => {
                let count = if let Operand::PoolAndCount(_, count) = self.operand { count } else { 0 };
                match self.size(offset) {
                    2 => out.extend([op, u16::from(*index) as u8]),
                    size => {
                        put_with(out, if op == op::LDC { op::LDC_W } else { op }, u16::from(*index));
                        out.extend(&[count, 0][..size - 3]);
                    }
                }
            }
            Operand::Jump(target) if self.width == Width::Wide => {
                out.push(if op == op::GOTO { op::GOTO_W } else { op::JSR_W });
                out.put32(distance(*target) as u32);
            }
            Operand::Jump(target) => {
                put_with(out, op, i16::try_from(distance(*target)).map_err(|_| Error::JumpTooFar)? as u16);
            }
            Operand::Switch(switch) => {
                out.push(op);
                out.resize(out.len() + switch_padding(offset), 0);
                out.put32(distance(switch.default) as u32);
                if op == op::TABLESWITCH {
                    for bound in [switch.cases.first(), switch.cases.last()] {
                        let (key, _) = bound.ok_or(Error::Malformed("switch"))?;
                        out.put32(*key as u32);
                    }
                } else {
                    out.put32(switch.cases.len() as u32);
                }
                for (key, target) in &switch.cases {
                    if op == op::LOOKUPSWITCH {
                        out.put32(*key as u32);
                    }
                    out.put32(distance(*target) as u32);
                }
            }
        }
        Ok(())
    }

    /// The bytes that the instruction takes when it starts at `offset`.
    pub(crate) fn size(&self, offset: usize) -> usize {
        let wide = self.width == Width::Wide;
        match &self.operand {
            Operand::None => 1,
            Operand::Int(_) => 2 + usize::from(self.op == op::SIPUSH),
            Operand::Local(0..=3) if self.width == Width::Shortest && self.op != op::RET => 1,
            Operand::Local(0..=255) if !wide => 2,
            Operand::Local(_) => 4,
            Operand::Increment(0..=255, -128..=127) if !wide => 3,
            Operand::Increment(..) => 6,
            Operand::Pool(PoolIndex(0..=255)) if self.op == op::LDC && !wide => 2,
            Operand::Pool(_) if self.op == op::INVOKEDYNAMIC => 5,
            Operand::Pool(_) => 3,
            Operand::PoolAndCount(..) => 4 + usize::from(self.op == op::INVOKEINTERFACE),
            Operand::Jump(_) => 3 + 2 * usize::from(wide),
            Operand::Switch(switch) if self.op == op::TABLESWITCH => {
                13 + switch_padding(offset) + 4 * switch.cases.len()
            }
            Operand::Switch(switch) => 9 + switch_padding(offset) + 8 * switch.cases.len(),
        }
    }
}

impl Switch {
    /// Each destination once: the default first, then in the order of the cases.
    pub fn destinations(&self) -> Vec<usize> {
        let mut seen = rustc_hash::FxHashSet::default();
        let targets = std::iter::once(self.default).chain(self.cases.iter().map(|(_, target)| *target));
        targets.filter(|target| seen.insert(*target)).collect()
    }
}

fn put_with(out: &mut Vec<u8>, op: u8, operand: u16) {
    out.push(op);
    out.put16(operand);
}

/// A switch's operands start at a multiple of four.
fn switch_padding(offset: usize) -> usize {
    3 - offset % 4
}
