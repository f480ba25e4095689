//! The constant pool (JVMS 4.4).

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use crate::bytes::{Put, Reader};
use crate::{Error, MethodSignature, PoolIndex, Result, decode_modified_utf8, encode_modified_utf8};

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Constant<'a> {
    /// Slot 0, and the second slot of a long or double.
    Unusable,
    Utf8(Cow<'a, str>),
    Integer(i32),
    /// The bits of a float.
    Float(u32),
    Long(i64),
    /// The bits of a double.
    Double(u64),
    Class(PoolIndex),
    String(PoolIndex),
    /// A class, then a name and type; so are the next two.
    Field(PoolIndex, PoolIndex),
    Method(PoolIndex, PoolIndex),
    InterfaceMethod(PoolIndex, PoolIndex),
    NameAndType(PoolIndex, PoolIndex),
    /// A reference kind (JVMS table 5.4.3.5-A), then a member.
    MethodHandle(u8, PoolIndex),
    MethodType(PoolIndex),
    /// The number of a bootstrap method, then a name and type; so is the next.
    Dynamic(u16, PoolIndex),
    InvokeDynamic(u16, PoolIndex),
    Module(PoolIndex),
    Package(PoolIndex),
}

/// A symbolic reference to a field or method.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct MemberRef<'p> {
    pub owner: &'p str,
    pub name: &'p str,
    pub descriptor: &'p str,
}

/// What an `invokedynamic` names.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct DynamicCallSite<'p> {
    /// The position in [`crate::ClassFile::bootstrap_methods`].
    pub bootstrap_method: usize,
    pub name: &'p str,
    pub descriptor: &'p str,
}

impl<'p> MemberRef<'p> {
    /// Whether it is a method that boxes or unboxes a primitive.
    pub fn is_boxing(&self) -> bool {
        let boxes = ["Boolean", "Byte", "Character", "Short", "Integer", "Long", "Float", "Double", "Number"];
        self.owner.strip_prefix("java/lang/").is_some_and(|name| boxes.contains(&name))
            && (self.name.ends_with("Value") || (self.name == "valueOf" && !self.descriptor.starts_with("(L")))
    }

    pub fn signature(&self) -> MethodSignature<'p> {
        MethodSignature { name: self.name, descriptor: self.descriptor }
    }
}

#[derive(Debug, Clone)]
pub struct Pool<'a> {
    constants: Vec<Constant<'a>>,
    original: &'a [u8],
    appended: Vec<u8>,
    /// Only appended constants are shared: the JVM accepts repeats, and indexing the original ones would cost more.
    known: FxHashMap<Constant<'a>, PoolIndex>,
}

impl Default for Pool<'_> {
    fn default() -> Self {
        Self { constants: vec![Constant::Unusable], original: &[], appended: Vec::new(), known: FxHashMap::default() }
    }
}

impl<'a> Pool<'a> {
    pub(crate) fn read(reader: &mut Reader<'a>) -> Result<Self> {
        let count = usize::from(reader.u16()?);
        let start = reader.position();
        let mut constants = Vec::with_capacity(count.min(reader.remaining()) + 32);
        constants.push(Constant::Unusable);
        while constants.len() < count {
            let constant = read_constant(reader, constants.len() as u16)?;
            let wide = matches!(constant, Constant::Long(_) | Constant::Double(_));
            constants.push(constant);
            if wide {
                constants.push(Constant::Unusable);
            }
        }
        if constants.len() != count {
            return Err(Error::Malformed("constant pool"));
        }
        Ok(Self { constants, original: reader.since(start), appended: Vec::new(), known: FxHashMap::default() })
    }

    pub(crate) fn write(&self, out: &mut Vec<u8>) {
        out.put16(self.constants.len() as u16);
        out.extend_from_slice(self.original);
        out.extend_from_slice(&self.appended);
    }

    pub fn constants(&self) -> &[Constant<'a>] {
        &self.constants
    }

    /// The constant at `index`, or [`Constant::Unusable`] if there is none.
    pub fn get(&self, index: PoolIndex) -> &Constant<'a> {
        self.constants.get(usize::from(index)).unwrap_or(&Constant::Unusable)
    }

    pub fn utf8(&self, index: PoolIndex) -> Result<&str> {
        match self.get(index) {
            Constant::Utf8(text) => Ok(text),
            _ => Err(wrong(index, "text")),
        }
    }

    /// The text at `index`, in a form that does not keep the pool borrowed.
    pub(crate) fn text(&self, index: PoolIndex) -> Result<Cow<'a, str>> {
        match self.get(index) {
            Constant::Utf8(text) => Ok(text.clone()),
            _ => Err(wrong(index, "text")),
        }
    }

    pub(crate) fn class_text(&self, index: PoolIndex) -> Result<Cow<'a, str>> {
        match self.get(index) {
            Constant::Class(name) => self.text(*name),
            _ => Err(wrong(index, "a class")),
        }
    }

    /// The internal name (`a/b/C`) of a class constant.
    pub fn class_name(&self, index: PoolIndex) -> Result<&str> {
        match self.get(index) {
            Constant::Class(name) => self.utf8(*name),
            _ => Err(wrong(index, "a class")),
        }
    }

    pub fn string(&self, index: PoolIndex) -> Result<&str> {
        match self.get(index) {
            Constant::String(text) => self.utf8(*text),
            _ => Err(wrong(index, "a string")),
        }
    }

    pub fn name_and_type(&self, index: PoolIndex) -> Result<(&str, &str)> {
        match self.get(index) {
            Constant::NameAndType(name, descriptor) => Ok((self.utf8(*name)?, self.utf8(*descriptor)?)),
            _ => Err(wrong(index, "a name and type")),
        }
    }

    /// The field or method that a reference or a method handle names.
    pub fn member(&self, index: PoolIndex) -> Result<MemberRef<'_>> {
        let target = match self.get(index) {
            Constant::MethodHandle(_, target) => *target,
            _ => index,
        };
        match self.get(target) {
            Constant::Field(owner, member)
            | Constant::Method(owner, member)
            | Constant::InterfaceMethod(owner, member) => {
                let (name, descriptor) = self.name_and_type(*member)?;
                Ok(MemberRef { owner: self.class_name(*owner)?, name, descriptor })
            }
            _ => Err(wrong(target, "a field or method")),
        }
    }

    pub fn call_site(&self, index: PoolIndex) -> Result<DynamicCallSite<'_>> {
        match self.get(index) {
            Constant::InvokeDynamic(bootstrap, member) => {
                let (name, descriptor) = self.name_and_type(*member)?;
                Ok(DynamicCallSite { bootstrap_method: usize::from(*bootstrap), name, descriptor })
            }
            _ => Err(wrong(index, "a dynamic call site")),
        }
    }

    pub fn add(&mut self, constant: Constant<'a>) -> Result<PoolIndex> {
        if let Some(index) = self.known.get(&constant) {
            return Ok(*index);
        }
        let slots = if matches!(constant, Constant::Long(_) | Constant::Double(_)) { 2 } else { 1 };
        if self.constants.len() + slots > usize::from(u16::MAX) {
            return Err(Error::PoolFull);
        }
        write_constant(&constant, &mut self.appended)?;
        let index = PoolIndex(self.constants.len() as u16);
        self.constants.push(constant.clone());
        self.constants.resize(usize::from(index) + slots, Constant::Unusable);
        self.known.insert(constant, index);
        Ok(index)
    }

    pub fn add_utf8(&mut self, text: &str) -> Result<PoolIndex> {
        self.add(Constant::Utf8(Cow::Owned(text.to_owned())))
    }

    pub fn add_class(&mut self, name: &str) -> Result<PoolIndex> {
        let name = self.add_utf8(name)?;
        self.add(Constant::Class(name))
    }

    /// Adds a reference of the given kind, such as [`Constant::Method`].
    pub fn add_member(
        &mut self,
        kind: fn(PoolIndex, PoolIndex) -> Constant<'a>,
        member: MemberRef<'_>,
    ) -> Result<PoolIndex> {
        let owner = self.add_class(member.owner)?;
        let name = self.add_utf8(member.name)?;
        let descriptor = self.add_utf8(member.descriptor)?;
        let name_and_type = self.add(Constant::NameAndType(name, descriptor))?;
        self.add(kind(owner, name_and_type))
    }
}

/// Copies a class file, replacing every text constant that equals the first of a pair by the second.
pub fn rename_constants(class: &[u8], renames: &[(&str, &str)]) -> Result<Vec<u8>> {
    let mut reader = Reader::new(class);
    let mut out = reader.take(8)?.to_vec();
    let count = reader.u16()?;
    out.put16(count);
    let mut index = 1;
    while index < count {
        let start = reader.position();
        let constant = read_constant(&mut reader, index)?;
        match renames.iter().find(|(from, _)| matches!(&constant, Constant::Utf8(text) if text == from)) {
            Some((_, to)) => write_constant(&Constant::Utf8(Cow::Borrowed(to)), &mut out)?,
            None => out.extend_from_slice(reader.since(start)),
        }
        index = index.saturating_add(if matches!(constant, Constant::Long(_) | Constant::Double(_)) { 2 } else { 1 });
    }
    out.extend_from_slice(&class[reader.position()..]);
    Ok(out)
}

fn wrong(index: PoolIndex, expected: &'static str) -> Error {
    Error::WrongConstant { index: index.into(), expected }
}

fn read_constant<'a>(reader: &mut Reader<'a>, index: u16) -> Result<Constant<'a>> {
    Ok(match reader.u8()? {
        1 => {
            let length = reader.u16()?;
            Constant::Utf8(decode_modified_utf8(reader.take(length.into())?))
        }
        3 => Constant::Integer(reader.i32()?),
        4 => Constant::Float(reader.u32()?),
        5 => Constant::Long(reader.u64()? as i64),
        6 => Constant::Double(reader.u64()?),
        7 => Constant::Class(reader.index()?),
        8 => Constant::String(reader.index()?),
        9 => Constant::Field(reader.index()?, reader.index()?),
        10 => Constant::Method(reader.index()?, reader.index()?),
        11 => Constant::InterfaceMethod(reader.index()?, reader.index()?),
        12 => Constant::NameAndType(reader.index()?, reader.index()?),
        15 => Constant::MethodHandle(reader.u8()?, reader.index()?),
        16 => Constant::MethodType(reader.index()?),
        17 => Constant::Dynamic(reader.u16()?, reader.index()?),
        18 => Constant::InvokeDynamic(reader.u16()?, reader.index()?),
        19 => Constant::Module(reader.index()?),
        20 => Constant::Package(reader.index()?),
        tag => return Err(Error::UnknownConstant { index, tag }),
    })
}

fn write_constant(constant: &Constant<'_>, out: &mut Vec<u8>) -> Result<()> {
    let mut put = |tag: u8, first: &[u8], second: &[u8]| {
        out.push(tag);
        out.extend_from_slice(first);
        out.extend_from_slice(second);
    };
    let bytes = |index: &PoolIndex| u16::from(*index).to_be_bytes();
    match constant {
        Constant::Unusable => return Err(Error::Malformed("constant")),
        Constant::Utf8(text) => {
            let text = encode_modified_utf8(text);
            let length = u16::try_from(text.len()).map_err(|_| Error::Malformed("text constant"))?;
            put(1, &length.to_be_bytes(), &text);
        }
        Constant::Integer(value) => put(3, &value.to_be_bytes(), &[]),
        Constant::Float(bits) => put(4, &bits.to_be_bytes(), &[]),
        Constant::Long(value) => put(5, &value.to_be_bytes(), &[]),
        Constant::Double(bits) => put(6, &bits.to_be_bytes(), &[]),
        Constant::Class(name) => put(7, &bytes(name), &[]),
        Constant::String(text) => put(8, &bytes(text), &[]),
        Constant::Field(owner, member) => put(9, &bytes(owner), &bytes(member)),
        Constant::Method(owner, member) => put(10, &bytes(owner), &bytes(member)),
        Constant::InterfaceMethod(owner, member) => put(11, &bytes(owner), &bytes(member)),
        Constant::NameAndType(name, descriptor) => put(12, &bytes(name), &bytes(descriptor)),
        Constant::MethodHandle(kind, member) => put(15, &[*kind], &bytes(member)),
        Constant::MethodType(descriptor) => put(16, &bytes(descriptor), &[]),
        Constant::Dynamic(bootstrap, member) => put(17, &bootstrap.to_be_bytes(), &bytes(member)),
        Constant::InvokeDynamic(bootstrap, member) => put(18, &bootstrap.to_be_bytes(), &bytes(member)),
        Constant::Module(name) => put(19, &bytes(name), &[]),
        Constant::Package(name) => put(20, &bytes(name), &[]),
    }
    Ok(())
}
