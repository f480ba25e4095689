//! Methods and constructors as users name them.

use firsthand_sequences::Member;
use firsthand_testwriter::syntax::simple_name;

/// `wanted` is a name, or one with the simple names of the parameters' types.
pub fn is_named(member: &Member, wanted: &str) -> bool {
    member.name == wanted || with_parameters(member).replace(' ', "") == wanted.replace(' ', "")
}

/// `put(Object, Object)`, or `new(int)`.
pub fn with_parameters(member: &Member) -> String {
    let name = if member.is_constructor() { "new" } else { &member.name };
    let parameters: Vec<String> = member.parameters().iter().map(|ty| simple_name(ty).to_owned()).collect();
    format!("{name}({})", parameters.join(", "))
}

pub fn has_result(member: &Member) -> bool {
    member.result() != "void"
}
