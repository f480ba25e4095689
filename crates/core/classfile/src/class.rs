//! The outer structure of a class file (JVMS 4.1, 4.5 to 4.7).

use std::borrow::Cow;

use crate::bytes::{Put, Reader};
use crate::{Code, Error, MethodSignature, Pool, PoolIndex, Result, access};

const MAGIC: u32 = 0xCAFE_BABE;

/// A parsed class of any version. Names are internal names (`a/b/C$D`).
#[derive(Debug, Clone)]
pub struct ClassFile<'a> {
    pub minor_version: u16,
    pub major_version: u16,
    pub pool: Pool<'a>,
    pub access: u16,
    pub fields: Vec<Member<'a>>,
    pub methods: Vec<Member<'a>>,
    pub attributes: Vec<Attribute<'a>>,
    pub(crate) this_class: Named<'a>,
    super_class: Option<Named<'a>>,
    interfaces: Vec<Named<'a>>,
}

/// A field or method.
#[derive(Debug, Clone)]
pub struct Member<'a> {
    pub access: u16,
    pub attributes: Vec<Attribute<'a>>,
    name: Named<'a>,
    descriptor: Named<'a>,
}

#[derive(Debug, Clone)]
pub struct Attribute<'a> {
    name: Named<'a>,
    pub data: Cow<'a, [u8]>,
}

/// A pool index together with the text that it resolves to.
#[derive(Debug, Clone)]
pub(crate) struct Named<'a> {
    pub index: PoolIndex,
    text: Cow<'a, str>,
}

impl<'a> Named<'a> {
    fn text(pool: &Pool<'a>, index: PoolIndex) -> Result<Self> {
        Ok(Self { index, text: pool.text(index)? })
    }

    fn class(pool: &Pool<'a>, index: PoolIndex) -> Result<Self> {
        Ok(Self { index, text: pool.class_text(index)? })
    }

    fn add_text(pool: &mut Pool<'a>, text: &str) -> Result<Self> {
        pool.add_utf8(text).and_then(|index| Self::text(pool, index))
    }

    fn add_class(pool: &mut Pool<'a>, name: &str) -> Result<Self> {
        pool.add_class(name).and_then(|index| Self::class(pool, index))
    }
}

impl<'a> ClassFile<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let mut reader = Reader::new(bytes);
        if reader.u32() != Ok(MAGIC) {
            return Err(Error::NotAClass);
        }
        let minor_version = reader.u16()?;
        let major_version = reader.u16()?;
        let pool = Pool::read(&mut reader)?;
        let access = reader.u16()?;
        let this_class = Named::class(&pool, reader.index()?)?;
        let super_class = match reader.index()? {
            PoolIndex(0) => None,
            index => Some(Named::class(&pool, index)?),
        };
        let interfaces = reader.list(|reader| Named::class(&pool, reader.index()?))?;
        let fields = reader.list(|reader| Member::read(reader, &pool))?;
        let methods = reader.list(|reader| Member::read(reader, &pool))?;
        let attributes = reader.list(|reader| Attribute::read(reader, &pool))?;
        reader.finish()?;
        Ok(Self {
            minor_version,
            major_version,
            pool,
            access,
            fields,
            methods,
            attributes,
            this_class,
            super_class,
            interfaces,
        })
    }

    /// Starts a class that extends `Object` and has no members.
    pub fn new(major_version: u16, access: u16, name: &str) -> Result<Self> {
        let mut pool = Pool::default();
        Ok(Self {
            minor_version: 0,
            major_version,
            access,
            this_class: Named::add_class(&mut pool, name)?,
            super_class: Some(Named::add_class(&mut pool, "java/lang/Object")?),
            pool,
            fields: Vec::new(),
            methods: Vec::new(),
            attributes: Vec::new(),
            interfaces: Vec::new(),
        })
    }

    /// Makes it a subclass of a class, or an implementation of an interface.
    pub fn inherit(&mut self, name: &str, is_interface: bool) -> Result<()> {
        let above = Named::add_class(&mut self.pool, name)?;
        if is_interface {
            self.interfaces.push(above);
        } else {
            self.super_class = Some(above);
        }
        Ok(())
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut out = Vec::with_capacity(4096);
        out.put32(MAGIC);
        out.put16(self.minor_version);
        out.put16(self.major_version);
        self.pool.write(&mut out);
        out.put16(self.access);
        out.put_index(self.this_class.index);
        out.put16(self.super_class.as_ref().map_or(0, |class| class.index.into()));
        out.put_count(self.interfaces.len())?;
        for interface in &self.interfaces {
            out.put_index(interface.index);
        }
        for members in [&self.fields, &self.methods] {
            out.put_count(members.len())?;
            for member in members {
                out.put16(member.access);
                out.put_index(member.name.index);
                out.put_index(member.descriptor.index);
                write_attributes(&member.attributes, &mut out)?;
            }
        }
        write_attributes(&self.attributes, &mut out)?;
        Ok(out)
    }

    pub fn name(&self) -> &str {
        &self.this_class.text
    }

    pub fn super_name(&self) -> Option<&str> {
        self.super_class.as_ref().map(|class| &*class.text)
    }

    pub fn interfaces(&self) -> impl Iterator<Item = &str> {
        self.interfaces.iter().map(|interface| &*interface.text)
    }

    /// Whether any of the [`access`] flags is set. The `Synthetic` attribute of old compilers counts as its flag.
    pub fn is(&self, flags: u16) -> bool {
        has_flag(self.access, &self.attributes, flags)
    }

    pub fn attribute(&self, name: &str) -> Option<&[u8]> {
        find(&self.attributes, name)
    }

    /// Decodes the body of one of this class's methods; abstract and native ones have none.
    pub fn code(&self, method: &Member<'_>) -> Result<Option<Code>> {
        method.attribute("Code").map(|data| Code::decode(data, &self.pool)).transpose()
    }

    /// Replaces the body of the method at that position. On an error the method stays as it was.
    pub fn set_code(&mut self, method: usize, code: &Code) -> Result<()> {
        let data = code.encode()?;
        replace_attribute(&mut self.methods[method].attributes, &mut self.pool, "Code", data)
    }

    /// Appends a method, and returns its position.
    pub fn add_method(&mut self, access: u16, name: &str, descriptor: &str, code: &Code) -> Result<usize> {
        let name = Named::add_text(&mut self.pool, name)?;
        let descriptor = Named::add_text(&mut self.pool, descriptor)?;
        self.methods.push(Member { access, attributes: Vec::new(), name, descriptor });
        let position = self.methods.len() - 1;
        self.set_code(position, code).map(|()| position)
    }

    pub(crate) fn set_attribute(&mut self, name: &str, data: Vec<u8>) -> Result<()> {
        replace_attribute(&mut self.attributes, &mut self.pool, name, data)
    }
}

impl<'a> Member<'a> {
    fn read(reader: &mut Reader<'a>, pool: &Pool<'a>) -> Result<Self> {
        Ok(Self {
            access: reader.u16()?,
            name: Named::text(pool, reader.index()?)?,
            descriptor: Named::text(pool, reader.index()?)?,
            attributes: reader.list(|reader| Attribute::read(reader, pool))?,
        })
    }

    pub fn name(&self) -> &str {
        &self.name.text
    }

    pub fn descriptor(&self) -> &str {
        &self.descriptor.text
    }

    pub fn signature(&self) -> MethodSignature<'_> {
        MethodSignature { name: self.name(), descriptor: self.descriptor() }
    }

    /// Whether any of the [`access`] flags is set. The `Synthetic` attribute of old compilers counts as its flag.
    pub fn is(&self, flags: u16) -> bool {
        has_flag(self.access, &self.attributes, flags)
    }

    pub fn attribute(&self, name: &str) -> Option<&[u8]> {
        find(&self.attributes, name)
    }

    /// For a field that compilers replace by its value.
    pub fn constant_value(&self) -> Option<PoolIndex> {
        Reader::new(self.attribute("ConstantValue")?).index().ok()
    }
}

impl<'a> Attribute<'a> {
    fn read(reader: &mut Reader<'a>, pool: &Pool<'a>) -> Result<Self> {
        let name = Named::text(pool, reader.index()?)?;
        let length = reader.u32()?;
        Ok(Self { name, data: Cow::Borrowed(reader.take(length as usize)?) })
    }

    pub fn name(&self) -> &str {
        &self.name.text
    }
}

fn has_flag(access: u16, attributes: &[Attribute<'_>], flags: u16) -> bool {
    access & flags != 0 || (flags & access::SYNTHETIC != 0 && find(attributes, "Synthetic").is_some())
}

pub(crate) fn find<'s>(attributes: &'s [Attribute<'_>], name: &str) -> Option<&'s [u8]> {
    attributes.iter().find(|attribute| attribute.name() == name).map(|attribute| &*attribute.data)
}

fn replace_attribute<'a>(
    attributes: &mut Vec<Attribute<'a>>,
    pool: &mut Pool<'a>,
    name: &str,
    data: Vec<u8>,
) -> Result<()> {
    match attributes.iter_mut().find(|attribute| attribute.name() == name) {
        Some(attribute) => attribute.data = Cow::Owned(data),
        None => attributes.push(Attribute { name: Named::add_text(pool, name)?, data: Cow::Owned(data) }),
    }
    Ok(())
}

fn write_attributes(attributes: &[Attribute<'_>], out: &mut Vec<u8>) -> Result<()> {
    out.put_count(attributes.len())?;
    for attribute in attributes {
        out.put_index(attribute.name.index);
        out.put32(attribute.data.len() as u32);
        out.extend_from_slice(&attribute.data);
    }
    Ok(())
}
