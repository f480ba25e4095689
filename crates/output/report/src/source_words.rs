//! How methods and tests are named in running text.

use firsthand_analysis::{Analysis, MethodId, ScopeRef};

/// A method without its class: `add(Item)`.
pub fn member(analysis: &Analysis<'_>, id: MethodId) -> String {
    analysis.member_name(id)
}

/// `CartTest.addsAnItem`. Spock mangles its methods' names, so there it is the name that the framework shows.
pub fn test_name(analysis: &Analysis<'_>, scope: ScopeRef) -> String {
    let test = analysis.traces.scope(scope);
    name_of_test(&test.class, &test.method, &test.name)
}

pub(crate) fn name_of_test(class: &str, method: &str, shown: &str) -> String {
    let class = class.rsplit('.').next().unwrap_or_default().replace('$', ".");
    match method {
        "" => class,
        method if method.starts_with('$') => format!("{class} \"{shown}\""),
        method => format!("{class}.{method}"),
    }
}
