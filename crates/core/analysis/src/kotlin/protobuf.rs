//! Reads the numbers and nested messages of a protocol buffer. A damaged one just has fewer fields.

#[derive(Clone, Copy)]
pub(super) struct Message<'b>(pub &'b [u8]);

enum Value<'b> {
    Number(u64),
    Bytes(&'b [u8]),
}

impl<'b> Message<'b> {
    /// Takes a message that has its length in front.
    pub fn split_off(bytes: &mut &'b [u8]) -> Option<Self> {
        let length = usize::try_from(varint(bytes)?).ok()?;
        bytes.split_off(..length).map(Self)
    }

    pub fn number(self, field: u64) -> Option<u64> {
        match self.values(field).next()? {
            Value::Number(number) => Some(number),
            Value::Bytes(_) => None,
        }
    }

    pub fn packed_numbers(self, field: u64) -> impl Iterator<Item = u64> {
        self.messages(field).flat_map(|Self(mut rest)| std::iter::from_fn(move || varint(&mut rest)))
    }

    pub fn messages(self, field: u64) -> impl Iterator<Item = Self> {
        self.values(field).filter_map(|value| match value {
            Value::Bytes(bytes) => Some(Self(bytes)),
            Value::Number(_) => None,
        })
    }

    pub fn message(self, field: u64) -> Option<Self> {
        self.messages(field).next()
    }

    fn values(self, field: u64) -> impl Iterator<Item = Value<'b>> {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            loop {
                let tag = varint(&mut rest)?;
                let value = match tag & 7 {
                    0 => Value::Number(varint(&mut rest)?),
                    1 => Value::Bytes(rest.split_off(..8)?),
                    2 => Value::Bytes(Self::split_off(&mut rest)?.0),
                    5 => Value::Bytes(rest.split_off(..4)?),
                    _ => return None,
                };
                if tag >> 3 == field {
                    return Some(value);
                }
            }
        })
    }
}

fn varint(bytes: &mut &[u8]) -> Option<u64> {
    let mut value = 0;
    for shift in (0..64).step_by(7) {
        let byte = *bytes.split_off_first()?;
        value |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some(value);
        }
    }
    None
}
