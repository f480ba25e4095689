//! Calls as the words that `Call.java` reads. A list is its length and then its items.

use crate::{Call, Value};

pub fn write_calls<'c>(calls: impl ExactSizeIterator<Item = &'c Call>, words: &mut Vec<String>) {
    words.push(calls.len().to_string());
    for Call { member, receiver, arguments } in calls {
        words.extend([&member.owner, &member.name, &member.descriptor].map(String::clone));
        words.push((1 + arguments.len()).to_string());
        write_value(receiver.as_ref().unwrap_or(&Value::Null), words);
        arguments.iter().for_each(|argument| write_value(argument, words));
    }
}

fn write_value(value: &Value, words: &mut Vec<String>) {
    let mut write = |all: &[&str]| words.extend(all.iter().map(|word| (*word).to_owned()));
    match value {
        Value::Null => write(&["Null"]),
        Value::Literal(class, text) => write(&["Literal", class, text]),
        Value::Constant(class, name) => write(&["Constant", class, name]),
        Value::Class(class) => write(&["Class", class]),
        Value::Result(step) => write(&["Result", &step.to_string()]),
        Value::Argument(at) => write(&["Argument", &at.to_string()]),
        Value::Instance(_) | Value::Opaque(_) => write(&["Opaque"]),
        Value::Array(class, elements) => {
            write(&["Array", class, &elements.len().to_string()]);
            elements.iter().for_each(|element| write_value(element, words));
        }
        Value::Built(calls) => {
            write(&["Built"]);
            write_calls(calls.iter(), words);
        }
    }
}
