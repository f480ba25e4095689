//! Method and field descriptors (JVMS 4.3).

use crate::{Error, Result, op};

/// A method descriptor (JVMS 4.3.3), split into field descriptors such as `I` and `[Ljava/lang/String;`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct MethodDescriptor<'d> {
    pub parameters: Vec<&'d str>,
    pub returns: &'d str,
}

impl<'d> MethodDescriptor<'d> {
    pub fn parse(descriptor: &'d str) -> Result<Self> {
        const MALFORMED: Error = Error::Malformed("method descriptor");
        let mut rest = descriptor.strip_prefix('(').ok_or(MALFORMED)?;
        let mut parameters = Vec::new();
        while !rest.starts_with(')') {
            let (parameter, tail) = rest.split_at(type_length(rest).ok_or(MALFORMED)?);
            parameters.push(parameter);
            rest = tail;
        }
        let returns = &rest[1..];
        if returns == "V" || type_length(returns) == Some(returns.len()) {
            Ok(Self { parameters, returns })
        } else {
            Err(MALFORMED)
        }
    }

    /// The local variable slots that the parameters take, without a receiver.
    pub fn parameter_slots(&self) -> usize {
        self.parameters.iter().map(|parameter| Self::slots(parameter)).sum()
    }

    /// The slots that a value of one type takes.
    pub fn slots(field_type: &str) -> usize {
        match field_type {
            "V" => 0,
            "J" | "D" => 2,
            _ => 1,
        }
    }

    /// Turns `ILOAD`, `ISTORE` or `IRETURN` into the opcode for another type.
    pub fn typed(int_opcode: u8, field_type: &str) -> u8 {
        match field_type {
            "V" => op::RETURN,
            "J" => int_opcode + 1,
            "F" => int_opcode + 2,
            "D" => int_opcode + 3,
            _ if field_type.len() > 1 => int_opcode + 4,
            _ => int_opcode,
        }
    }
}

/// The length of the field descriptor that `text` starts with.
fn type_length(text: &str) -> Option<usize> {
    let element = text.trim_start_matches('[');
    let length = match element.bytes().next()? {
        b'L' => element.find(';')? + 1,
        b'B' | b'C' | b'D' | b'F' | b'I' | b'J' | b'S' | b'Z' => 1,
        _ => return None,
    };
    Some(text.len() - element.len() + length)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn descriptors_split_into_types() {
        let descriptor = MethodDescriptor::parse("(J[[La/B;I)[D").unwrap();
        assert_eq!((descriptor.parameter_slots(), descriptor.returns), (4, "[D"));
        assert_eq!(descriptor.parameters, ["J", "[[La/B;", "I"]);
        for malformed in ["", "(", "(La)V", "(V)V", "()", "()II", "(é)V"] {
            assert!(MethodDescriptor::parse(malformed).is_err(), "{malformed}");
        }
    }
}
