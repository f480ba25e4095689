//! New assertions, with the library that a test class uses.

use std::collections::BTreeMap;

use firsthand_worker::{Starter, Value};

use super::Style;
use crate::parts;
use crate::read::Scope;
use crate::syntax::{Kind, Node, Role, STRING, SymbolKind, is_primitive, make, simple_name};

#[derive(Debug, Clone)]
pub struct Assertions {
    /// The framework's own class of assertions.
    plain: String,
    /// Whether they are written after their class.
    qualified: bool,
    /// The class of `assertThat`, if most checks use that.
    fluent: Option<String>,
    has_assert_throws: bool,
}

impl Assertions {
    /// Only the framework's own.
    pub fn plain(starter: Starter) -> Self {
        let own = match starter {
            Starter::JUnit3 | Starter::Call => "junit.framework.TestCase",
            Starter::JUnit4 => "org.junit.Assert",
            Starter::JUnitPlatform => "org.junit.jupiter.api.Assertions",
            Starter::TestNg => "org.testng.Assert",
        };
        Self {
            plain: own.to_owned(),
            qualified: false,
            fluent: None,
            has_assert_throws: starter == Starter::JUnitPlatform,
        }
    }

    pub fn of(scope: &Scope<'_>, starter: Starter) -> Self {
        let mut counts = BTreeMap::<(bool, &str, bool), usize>::new();
        let calls = scope.classes.iter().flat_map(|class| class.all()).filter(|it| it.kind == Kind::Call);
        let Self { plain: own, mut has_assert_throws, .. } = Self::plain(starter);
        for (call, method) in calls.filter_map(|call| Some((call, call.target()?))).filter(|it| !scope.owns(it.1)) {
            has_assert_throws |= method.name == "assertThrows";
            if ["assertThat", "assertEquals", "assertTrue"].contains(&&*method.name) {
                *counts.entry((method.name == "assertThat", &method.owner, call.receiver().is_some())).or_default() +=
                    1;
            }
        }
        let commonest =
            |test: &dyn Fn(bool) -> bool| counts.iter().filter(|it| test(it.0.0)).max_by_key(|it| it.1).map(|it| *it.0);
        let (_, plain, qualified) = commonest(&|is_fluent| !is_fluent).unwrap_or((false, &own, false));
        let fluent = commonest(&|_| true).filter(|it| it.0).map(|it| it.1.to_owned());
        Self { plain: plain.to_owned(), qualified, fluent, has_assert_throws }
    }

    fn call(&self, name: &str, arguments: Vec<Node>) -> Node {
        make::statement(make::call(make::static_method(&self.plain, name, self.qualified), arguments))
    }
}

impl Style {
    /// That a call throws.
    pub fn expecting(&self, exception: &str, call: Node) -> Node {
        let assertions = &self.assertions;
        let member = make::symbol(SymbolKind::Field, "class", exception, "java.lang.Class", &[]);
        let class = make::using(&member, None, Vec::new(), false);
        let code = make::node(Kind::Lambda, "", parts!["() -> ", call.clone().in_role(Role::Other)]);
        if assertions.fluent.as_deref().is_some_and(|owner| owner.starts_with("org.assertj.")) {
            let thrown = make::call(
                make::static_method("org.assertj.core.api.Assertions", "assertThatThrownBy", false),
                vec![code],
            );
            return make::statement(make::call_on(thrown, "isInstanceOf", "", vec![class]));
        }
        if assertions.has_assert_throws {
            return assertions.call("assertThrows", vec![class, code]);
        }
        let failure = assertions.call("fail", vec![make::string(&format!("Expected {}", simple_name(exception)))]);
        let mut caught = make::declaration(
            self.local_modifiers(),
            make::class(exception),
            &make::local(1, "expected", exception),
            None,
        );
        caught.parts.pop();
        let catch = parts!["catch (", caught, format!("){}{{\n{}// expected\n}}", self.brace, self.indent)];
        let block = make::block(vec![make::statement(call), failure], &self.indent);
        make::node(
            Kind::Try,
            "",
            parts![format!("try{}", self.brace), block, self.brace, make::node(Kind::Catch, "", catch)],
        )
    }

    /// That an expression has the value that it was seen to have. `None` if that value cannot be written down.
    pub fn equality(&self, seen: &Value, subject: Node) -> Option<Node> {
        let assertions = &self.assertions;
        let (expected, actual) = match literal(seen, &subject.ty) {
            Some(expected) => (expected, subject),
            None => {
                let is_address = |text: &&str| {
                    text.split('@').skip(1).any(|rest| rest.chars().take_while(char::is_ascii_hexdigit).count() > 4)
                };
                let text = seen
                    .text
                    .as_deref()
                    .filter(|text| !is_address(text) && text.len() <= MAX_TEXT && !subject.ty.ends_with("[]"))?;
                (make::string(text), make::call_on(subject, "toString", STRING, Vec::new()))
            }
        };
        if let Some(owner) = &assertions.fluent {
            let that = |arguments| make::call(make::static_method(owner, "assertThat", false), arguments);
            let is_hamcrest = owner.starts_with("org.hamcrest.") || owner.starts_with("org.junit.");
            return Some(make::statement(match is_hamcrest {
                true => that(vec![
                    actual,
                    make::call(make::static_method("org.hamcrest.CoreMatchers", "equalTo", false), vec![expected]),
                ]),
                false => make::call_on(that(vec![actual]), "isEqualTo", "", vec![expected]),
            }));
        }
        Some(match (&*actual.ty, seen.text.as_deref()) {
            _ if expected.kind == Kind::Null => assertions.call("assertNull", vec![actual]),
            ("boolean", Some(truth)) => {
                assertions.call(if truth == "true" { "assertTrue" } else { "assertFalse" }, vec![actual])
            }
            (ty, _) => {
                let delta = matches!(ty, "double" | "float")
                    .then(|| make::literal(ty, if ty == "float" { "0.0f" } else { "0.0" }));
                let pair =
                    if assertions.plain == "org.testng.Assert" { [actual, expected] } else { [expected, actual] };
                assertions.call("assertEquals", pair.into_iter().chain(delta).collect())
            }
        })
    }
}

/// Nobody checks a longer text by reading it.
const MAX_TEXT: usize = 160;

/// Of `null`, a text or a primitive value, as the `declared` type wants it.
pub fn literal(seen: &Value, declared: &str) -> Option<Node> {
    let (Some(class), Some(text)) = (seen.class.as_deref(), seen.text.as_deref()) else {
        return seen.class.is_none().then(|| make::literal(declared, "null"));
    };
    let name = class.strip_prefix("java.lang.")?;
    let plain = match name {
        "String" => return (text.len() <= MAX_TEXT).then(|| make::string(text)),
        "Double" | "Float" if text.ends_with("NaN") => format!("{name}.NaN"),
        "Double" | "Float" if text.ends_with("Infinity") => {
            format!("{name}.{}_INFINITY", if text.starts_with('-') { "NEGATIVE" } else { "POSITIVE" })
        }
        "Integer" | "Boolean" | "Double" => text.to_owned(),
        "Long" => format!("{text}L"),
        "Float" => format!("{text}f"),
        "Short" | "Byte" => format!("({}) {text}", name.to_lowercase()),
        "Character" => make::quoted(text, '\''),
        _ => return None,
    };
    Some(make::literal(declared, &if is_primitive(declared) { plain } else { format!("{name}.valueOf({plain})") }))
}
