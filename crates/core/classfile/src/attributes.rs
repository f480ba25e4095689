//! The class and member attributes that Firsthand looks into (JVMS 4.7).

use std::borrow::Cow;

use crate::bytes::{Put, Reader};
use crate::class::find;
use crate::{
    Attribute, ClassFile, Constant, Error, Member, MethodSignature, Pool, PoolIndex, Result, SourceMap,
    decode_modified_utf8,
};

/// Annotation values may nest this deep.
const MAX_ANNOTATION_DEPTH: usize = 64;

/// The name of an annotation's element, and its constants.
type Element<'c> = (&'c str, Vec<PoolIndex>);

/// A row of `InnerClasses`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct InnerClass<'c> {
    pub name: &'c str,
    /// `None` for local and anonymous classes.
    pub outer: Option<&'c str>,
    /// `None` for anonymous classes.
    pub simple_name: Option<&'c str>,
    pub access: u16,
}

/// Where a local or anonymous class is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct EnclosingMethod<'c> {
    pub class: &'c str,
    /// `None` in an initializer.
    pub method: Option<MethodSignature<'c>>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct BootstrapMethod {
    pub handle: PoolIndex,
    pub arguments: Vec<PoolIndex>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ModuleInfo<'c> {
    pub name: &'c str,
    /// The packages (`a/b`) that every module may use; qualified exports are left out.
    pub exports: Vec<&'c str>,
}

impl ClassFile<'_> {
    pub fn source_file(&self) -> Option<&str> {
        self.pool.utf8(Reader::new(self.attribute("SourceFile")?).index().ok()?).ok()
    }

    pub fn set_source_file(&mut self, name: &str) -> Result<()> {
        let index = self.pool.add_utf8(name)?;
        self.set_attribute("SourceFile", u16::from(index).to_be_bytes().to_vec())
    }

    /// Kotlin's map of inlined lines, if the class has one.
    pub fn source_map(&self) -> Option<SourceMap> {
        let text: Cow<'_, str> = decode_modified_utf8(self.attribute("SourceDebugExtension")?);
        SourceMap::parse(&text)
    }

    pub fn inner_classes(&self) -> Result<Vec<InnerClass<'_>>> {
        let Some(data) = self.attribute("InnerClasses") else { return Ok(Vec::new()) };
        Reader::new(data).list(|reader| {
            Ok(InnerClass {
                name: self.pool.class_name(reader.index()?)?,
                outer: self.pool.class_name(reader.index()?).ok(),
                simple_name: self.pool.utf8(reader.index()?).ok(),
                access: reader.u16()?,
            })
        })
    }

    pub fn enclosing_method(&self) -> Option<EnclosingMethod<'_>> {
        let mut reader = Reader::new(self.attribute("EnclosingMethod")?);
        let class = self.pool.class_name(reader.index().ok()?).ok()?;
        let method = self.pool.name_and_type(reader.index().ok()?).ok();
        Some(EnclosingMethod { class, method: method.map(|(name, descriptor)| MethodSignature { name, descriptor }) })
    }

    /// The descriptors (`La/b/C;`) of the class's annotations, visible at run time or not.
    pub fn annotations(&self) -> Result<Vec<&str>> {
        annotation_types(&self.attributes, &self.pool)
    }

    /// The descriptors of a field's or method's annotations, visible at run time or not.
    pub fn annotations_of(&self, member: &Member<'_>) -> Result<Vec<&str>> {
        annotation_types(&member.attributes, &self.pool)
    }

    /// The elements of one of the class's run-time annotations, each with its constant or its array of constants.
    pub fn annotation_elements(&self, descriptor: &str) -> Result<Option<Vec<Element<'_>>>> {
        let Some(data) = self.attribute("RuntimeVisibleAnnotations") else { return Ok(None) };
        let mut reader = Reader::new(data);
        let constant = |reader: &mut Reader<'_>| reader.u8().and_then(|_tag| reader.index());
        for _ in 0..reader.u16()? {
            let start = reader.position();
            if self.pool.utf8(read_annotation(&mut reader, 0)?)? == descriptor {
                let elements = Reader::new(&data[start + 2..]).list(|reader| {
                    let name = self.pool.utf8(reader.index()?)?;
                    let is_array = reader.u8()? == b'[';
                    Ok((name, if is_array { reader.list(constant)? } else { vec![reader.index()?] }))
                });
                return elements.map(Some);
            }
        }
        Ok(None)
    }

    pub fn bootstrap_methods(&self) -> Result<Vec<BootstrapMethod>> {
        let Some(data) = self.attribute("BootstrapMethods") else { return Ok(Vec::new()) };
        Reader::new(data)
            .list(|reader| Ok(BootstrapMethod { handle: reader.index()?, arguments: reader.list(Reader::index)? }))
    }

    pub fn set_bootstrap_methods(&mut self, methods: &[BootstrapMethod]) -> Result<()> {
        let mut data = Vec::new();
        data.put_count(methods.len())?;
        for method in methods {
            data.put_index(method.handle);
            data.put_count(method.arguments.len())?;
            for &argument in &method.arguments {
                data.put_index(argument);
            }
        }
        self.set_attribute("BootstrapMethods", data)
    }

    /// What a `module-info` class declares.
    pub fn module(&self) -> Result<Option<ModuleInfo<'_>>> {
        let Some(data) = self.attribute("Module") else { return Ok(None) };
        let name_at = |index| match self.pool.get(index) {
            Constant::Module(name) | Constant::Package(name) => self.pool.utf8(*name),
            _ => Err(Error::Malformed("module declaration")),
        };
        let mut reader = Reader::new(data);
        let name = name_at(reader.index()?)?;
        reader.take(4)?; // flags and version
        reader.list(|reader| reader.take(6))?; // requires
        let exports = reader.list(|reader| {
            let package = name_at(reader.index()?)?;
            reader.take(2)?; // flags
            Ok(reader.list(Reader::index)?.is_empty().then_some(package))
        })?;
        Ok(Some(ModuleInfo { name, exports: exports.into_iter().flatten().collect() }))
    }
}

fn annotation_types<'p>(attributes: &[Attribute<'_>], pool: &'p Pool<'_>) -> Result<Vec<&'p str>> {
    let mut types = Vec::new();
    for name in ["RuntimeVisibleAnnotations", "RuntimeInvisibleAnnotations"] {
        if let Some(data) = find(attributes, name) {
            types.extend(Reader::new(data).list(|reader| pool.utf8(read_annotation(reader, 0)?))?);
        }
    }
    Ok(types)
}

/// Skips one annotation and returns its type.
fn read_annotation(reader: &mut Reader<'_>, depth: usize) -> Result<PoolIndex> {
    let annotation_type = reader.index()?;
    reader.list(|reader| reader.index().and_then(|_name| skip_value(reader, depth)))?;
    Ok(annotation_type)
}

pub(crate) fn skip_value(reader: &mut Reader<'_>, depth: usize) -> Result<()> {
    if depth >= MAX_ANNOTATION_DEPTH {
        return Err(Error::Malformed("annotation, nested more than 64 deep"));
    }
    match reader.u8()? {
        b'e' => reader.take(4).map(drop),
        b'@' => read_annotation(reader, depth + 1).map(drop),
        b'[' => reader.list(|reader| skip_value(reader, depth + 1)).map(drop),
        _ => reader.take(2).map(drop),
    }
}
