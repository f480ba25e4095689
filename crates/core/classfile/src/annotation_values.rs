//! Annotations with the values of their elements (JVMS 4.7.16).

use crate::attributes::skip_value;
use crate::bytes::Reader;
use crate::class::find;
use crate::{Attribute, ClassFile, Member, Pool, Result};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Annotation {
    /// The internal name of its type.
    pub name: String,
    /// Whether reflection sees it.
    pub is_visible: bool,
    pub values: Vec<ElementValue>,
}

/// A string, the name of an enum's constant or the internal name of a class. An array gives one for each of its items.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ElementValue {
    pub element: String,
    pub text: String,
}

impl Annotation {
    /// The values of any of these elements.
    pub fn texts(&self, elements: &[&str]) -> Vec<&str> {
        let values = self.values.iter().filter(|value| elements.contains(&value.element.as_str()));
        values.map(|value| value.text.as_str()).collect()
    }

    pub fn simple_name(&self) -> &str {
        self.name.rsplit(['/', '$']).next().unwrap_or(&self.name)
    }
}

impl ClassFile<'_> {
    /// The annotations among the attributes of the class or of a member, if `is_wanted` takes their name.
    pub fn annotations_with_values(
        &self,
        attributes: &[Attribute<'_>],
        is_wanted: fn(&str) -> bool,
    ) -> Result<Vec<Annotation>> {
        let mut annotations = Vec::new();
        for (attribute, is_visible) in [("RuntimeVisibleAnnotations", true), ("RuntimeInvisibleAnnotations", false)] {
            if let Some(data) = find(attributes, attribute) {
                let read =
                    Reader::new(data).list(|reader| read_annotation(reader, &self.pool, is_visible, is_wanted))?;
                annotations.extend(read.into_iter().flatten());
            }
        }
        Ok(annotations)
    }

    /// The run-time annotations of each of a method's parameters; empty if none has any.
    pub fn parameter_annotations(&self, method: &Member<'_>) -> Result<Vec<Vec<Annotation>>> {
        let Some(data) = method.attribute("RuntimeVisibleParameterAnnotations") else { return Ok(Vec::new()) };
        let mut reader = Reader::new(data);
        let count = reader.u8()?;
        reader.items(count.into(), |reader| {
            let read = reader.list(|reader| read_annotation(reader, &self.pool, true, |_| true))?;
            Ok(read.into_iter().flatten().collect())
        })
    }
}

fn read_annotation(
    reader: &mut Reader<'_>,
    pool: &Pool<'_>,
    is_visible: bool,
    is_wanted: fn(&str) -> bool,
) -> Result<Option<Annotation>> {
    let name = internal_name(pool.utf8(reader.index()?)?);
    let is_wanted = is_wanted(name);
    let mut values = Vec::new();
    for _ in 0..reader.u16()? {
        let element = pool.utf8(reader.index()?)?;
        let start = reader.position();
        skip_value(reader, 0)?;
        if is_wanted {
            let texts = texts_of(reader.since(start), pool)?.into_iter();
            values.extend(texts.map(|text| ElementValue { element: element.to_owned(), text: text.to_owned() }));
        }
    }
    Ok(is_wanted.then(|| Annotation { name: name.to_owned(), is_visible, values }))
}

/// Numbers and nested annotations have none.
fn texts_of<'p>(value: &[u8], pool: &'p Pool<'_>) -> Result<Vec<&'p str>> {
    let mut reader = Reader::new(value);
    let count = if value.first() == Some(&b'[') { reader.u8().and_then(|_tag| reader.u16())? } else { 1 };
    let mut texts = Vec::new();
    for _ in 0..count {
        match reader.u8()? {
            b's' => texts.push(pool.utf8(reader.index()?)?),
            b'c' => texts.push(internal_name(pool.utf8(reader.index()?)?)),
            b'e' => texts.push(pool.utf8(reader.index().and_then(|_type| reader.index())?)?),
            _ => break,
        }
    }
    Ok(texts)
}

fn internal_name(descriptor: &str) -> &str {
    descriptor.strip_prefix('L').unwrap_or(descriptor).trim_end_matches(';')
}
