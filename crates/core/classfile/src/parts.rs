//! Takes apart the attributes that declare something, so that they can be compared whatever the order of the pool.

use crate::bytes::Reader;
use crate::{Attribute, Error, Pool, PoolIndex, Result};

/// Annotation values may nest this deep.
const MAX_DEPTH: usize = 64;

/// A piece of an attribute's data.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Constant(PoolIndex),
    /// A tag, a count or flags.
    Number(u16),
}

impl Attribute<'_> {
    /// The parts of each annotation, of which a plain one starts with its type, or else of the whole attribute. `None`
    /// for an attribute that is not about a declaration, or not known.
    pub fn parts(&self, pool: &Pool<'_>) -> Result<Option<Vec<Vec<Part>>>> {
        let mut splitter = Splitter { reader: Reader::new(&self.data), pool, parts: Vec::new() };
        if let "RuntimeVisibleAnnotations" | "RuntimeInvisibleAnnotations" = self.name() {
            let mut annotations = Vec::new();
            for _ in 0..splitter.reader.u16()? {
                splitter.annotation(0)?;
                annotations.push(std::mem::take(&mut splitter.parts));
            }
            return Ok(Some(annotations));
        }
        let is_known = splitter.attribute(self.name())?;
        Ok(is_known.then(|| vec![splitter.parts]))
    }
}

struct Splitter<'a> {
    reader: Reader<'a>,
    pool: &'a Pool<'a>,
    parts: Vec<Part>,
}

impl Splitter<'_> {
    /// Says whether it knows the attribute.
    fn attribute(&mut self, name: &str) -> Result<bool> {
        match name {
            "ConstantValue" | "Signature" => self.constant()?,
            "Exceptions" | "PermittedSubclasses" => self.list(Self::constant)?,
            "AnnotationDefault" => self.value(0)?,
            "Record" => self.list(Self::record_component)?,
            "MethodParameters" => {
                for _ in 0..self.byte()? {
                    self.constant()?;
                    self.number()?;
                }
            }
            "RuntimeVisibleAnnotations" | "RuntimeInvisibleAnnotations" => self.annotations()?,
            "RuntimeVisibleParameterAnnotations" | "RuntimeInvisibleParameterAnnotations" => {
                for _ in 0..self.byte()? {
                    self.annotations()?;
                }
            }
            "RuntimeVisibleTypeAnnotations" | "RuntimeInvisibleTypeAnnotations" => self.list(Self::type_annotation)?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn record_component(&mut self) -> Result<()> {
        self.constant()?;
        self.constant()?;
        self.list(|splitter| {
            let name = splitter.pool.utf8(splitter.reader.index()?)?;
            let length = splitter.reader.u32()?;
            if name == "Record" || !splitter.attribute(name)? {
                splitter.bytes(length as usize)?;
            }
            Ok(())
        })
    }

    /// JVMS 4.7.20. The targets inside code are in other attributes than these.
    fn type_annotation(&mut self) -> Result<()> {
        let target_bytes = match self.byte()? {
            0x13..=0x15 => 0,
            0x00 | 0x01 | 0x16 => 1,
            0x10..=0x12 | 0x17 => 2,
            _ => return Err(Error::Malformed("type annotation")),
        };
        self.bytes(target_bytes)?;
        let steps = self.byte()?;
        self.bytes(2 * usize::from(steps))?;
        self.annotation(0)
    }

    fn annotations(&mut self) -> Result<()> {
        self.list(|splitter| splitter.annotation(0))
    }

    fn annotation(&mut self, depth: usize) -> Result<()> {
        self.constant()?;
        self.list(|splitter| {
            splitter.constant()?;
            splitter.value(depth)
        })
    }

    fn value(&mut self, depth: usize) -> Result<()> {
        if depth >= MAX_DEPTH {
            return Err(Error::Malformed("annotation, nested more than 64 deep"));
        }
        match self.byte()? {
            b'e' => self.constant().and_then(|()| self.constant()),
            b'@' => self.annotation(depth + 1),
            b'[' => self.list(|splitter| splitter.value(depth + 1)),
            _ => self.constant(),
        }
    }

    fn list(&mut self, mut item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        (0..self.number()?).try_for_each(|_| item(self))
    }

    fn constant(&mut self) -> Result<()> {
        self.parts.push(Part::Constant(self.reader.index()?));
        Ok(())
    }

    fn number(&mut self) -> Result<u16> {
        let number = self.reader.u16()?;
        self.parts.push(Part::Number(number));
        Ok(number)
    }

    fn byte(&mut self) -> Result<u8> {
        let byte = self.reader.u8()?;
        self.parts.push(Part::Number(byte.into()));
        Ok(byte)
    }

    fn bytes(&mut self, count: usize) -> Result<()> {
        (0..count).try_for_each(|_| self.byte().map(drop))
    }
}
