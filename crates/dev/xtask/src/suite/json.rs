//! Reads the JSON that Firsthand's commands write.

use serde_json::Value;

/// Nothing, if it is no list.
pub fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// What tells a method from all others, in the JSON of any command.
pub fn method_key(method: &Value) -> String {
    format!("{} {} {}", method["class"], method["name"], method["descriptor"])
}
