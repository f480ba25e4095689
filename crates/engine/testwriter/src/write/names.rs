//! Names for new classes, methods and variables that nothing else has.

use firsthand_classfile::ClassName;

/// Binary names for a class of tests of `class`, without end. They have the word `first` before `Test`, and then `later`.
pub fn class_names(class: &str, first: &str, later: &'static str) -> impl Iterator<Item = String> + use<> {
    let class = ClassName::from(class);
    let package = class.package();
    let own = class.without_package().replace('$', "");
    let stem = if package.is_empty() { own } else { format!("{package}.{own}") };
    let with_numbers = (2..).map(move |number| format!("{later}{number}"));
    let middles = [first.to_owned(), later.to_owned()].into_iter().chain(with_numbers);
    middles.map(move |middle| format!("{stem}{middle}Test"))
}

/// The name, or the first with a number after it that is free.
pub fn numbered(name: &str, mut is_free: impl FnMut(&str) -> bool) -> String {
    let mut candidate = name.to_owned();
    let mut number = 1;
    while !is_free(&candidate) {
        number += 1;
        candidate = format!("{name}{number}");
    }
    candidate
}
