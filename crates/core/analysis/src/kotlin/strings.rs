//! The strings that Kotlin's metadata refers to by number.

use super::protobuf::Message;

const TABLE_RECORD: u64 = 1;
const TABLE_LOCAL_NAME: u64 = 5;
const RECORD_RANGE: u64 = 1;
const RECORD_PREDEFINED: u64 = 2;
const RECORD_OPERATION: u64 = 3;
/// The string is a descriptor, such as `La/B$C;`.
const FROM_DESCRIPTOR: u64 = 2;

/// The classes that need no string, by their numbers.
const PREDEFINED: &str = "Any Nothing Unit Throwable Number Byte Double Float Int Long Short Boolean Char \
    CharSequence String Comparable Enum Array ByteArray DoubleArray FloatArray IntArray LongArray ShortArray \
    BooleanArray CharArray Cloneable Annotation Iterable MutableIterable Collection MutableCollection List MutableList \
    Set MutableSet Map MutableMap Map.Entry MutableMap.MutableEntry Iterator MutableIterator ListIterator \
    MutableListIterator";

pub(super) struct Strings<'m> {
    texts: &'m [&'m str],
    /// How to read each of the texts.
    records: Vec<Message<'m>>,
    local_classes: Vec<u64>,
}

pub(super) struct TypeName {
    /// Without the package: `Map.Entry`.
    pub name: String,
    /// Whether it is of Kotlin's own library.
    pub is_built_in: bool,
}

impl<'m> Strings<'m> {
    pub fn new(table: Message<'m>, texts: &'m [&'m str]) -> Self {
        let repeated = |record: Message<'m>| (0..record.number(RECORD_RANGE).unwrap_or(1)).map(move |_| record);
        let records = table.messages(TABLE_RECORD).flat_map(repeated).take(texts.len()).collect();
        Self { texts, records, local_classes: table.packed_numbers(TABLE_LOCAL_NAME).collect() }
    }

    pub fn text(&self, number: u64) -> Option<&'m str> {
        self.texts.get(usize::try_from(number).ok()?).copied()
    }

    pub fn type_name(&self, number: u64) -> Option<TypeName> {
        let mut text = self.text(number)?;
        let record = self.records.get(number as usize).copied().unwrap_or(Message(&[]));
        if let Some(predefined) = record.number(RECORD_PREDEFINED) {
            let name = PREDEFINED.split(' ').nth(usize::try_from(predefined).ok()?)?;
            return Some(TypeName { name: name.to_owned(), is_built_in: true });
        }
        if record.number(RECORD_OPERATION) == Some(FROM_DESCRIPTOR) {
            text = crate::names::class_of_descriptor(text);
        }
        let separators: &[char] = if self.local_classes.contains(&number) { &['/', '$', '.'] } else { &['/'] };
        let name = text.rsplit(separators).next()?.replace('$', ".");
        Some(TypeName { name, is_built_in: text.starts_with("kotlin/") })
    }
}
