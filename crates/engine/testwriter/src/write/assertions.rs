//! New assertions, with the library that a test class uses.

use std::collections::BTreeMap;

use firsthand_worker::{Starter, Value};

use super::Style;
use crate::parts;
use crate::read::{Scope, Types};
use crate::syntax::{Kind, Node, Role, STRING, SymbolKind, is_primitive, make, simple_name, text_of};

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

    fn is_hamcrest(&self) -> bool {
        self.fluent
            .as_deref()
            .is_some_and(|owner| owner.starts_with("org.hamcrest.") || owner.starts_with("org.junit."))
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
        let (expected, actual) = match literal(seen, &subject.ty) {
            Some(expected) => (expected, subject),
            None => {
                let text = seen.text.as_deref().filter(|text| is_readable(text) && !subject.ty.ends_with("[]"))?;
                (make::string(text), make::call_on(subject, "toString", STRING, Vec::new()))
            }
        };
        Some(self.equal(expected, actual))
    }

    /// That two expressions are equal. A long fraction may differ in its last digits, as it does between processors.
    pub fn equal(&self, expected: Node, actual: Node) -> Node {
        let (assertions, text) = (&self.assertions, text_of(&expected));
        if let Some(owner) = &assertions.fluent {
            return make::statement(match assertions.is_hamcrest() {
                true => that(owner, vec![actual, matcher("equalTo", vec![expected])]),
                false => make::call_on(that(owner, vec![actual]), "isEqualTo", "", vec![expected]),
            });
        }
        match (&*actual.ty, &*text) {
            _ if expected.kind == Kind::Null => assertions.call("assertNull", vec![actual]),
            ("boolean", "true") => assertions.call("assertTrue", vec![actual]),
            ("boolean", "false") => assertions.call("assertFalse", vec![actual]),
            (ty, _) => {
                let delta = matches!(ty, "double" | "float").then(|| make::literal(ty, &tolerance(ty, &text)));
                let pair =
                    if assertions.plain == "org.testng.Assert" { [actual, expected] } else { [expected, actual] };
                assertions.call("assertEquals", pair.into_iter().chain(delta).collect())
            }
        }
    }

    pub fn not_null(&self, actual: Node) -> Node {
        match &self.assertions.fluent {
            Some(owner) if self.assertions.is_hamcrest() => {
                make::statement(that(owner, vec![actual, matcher("notNullValue", Vec::new())]))
            }
            Some(owner) => make::statement(make::call_on(that(owner, vec![actual]), "isNotNull", "", Vec::new())),
            None => self.assertions.call("assertNotNull", vec![actual]),
        }
    }

    pub fn not_same(&self, one: Node, other: Node) -> Node {
        self.assertions.call("assertNotSame", vec![one, other])
    }

    /// Uses `assertThrows` wherever the framework has it, whether or not the model does.
    pub fn prefer_assert_throws(&mut self, types: &Types<'_>) {
        self.assertions.has_assert_throws |= types.has_method(&self.assertions.plain, "assertThrows", 2);
    }
}

fn that(owner: &str, arguments: Vec<Node>) -> Node {
    make::call(make::static_method(owner, "assertThat", false), arguments)
}

fn matcher(name: &str, arguments: Vec<Node>) -> Node {
    make::call(make::static_method("org.hamcrest.CoreMatchers", name, false), arguments)
}

/// About a billionth of a value with many digits, and nothing for any other.
fn tolerance(ty: &str, literal: &str) -> String {
    match literal.parse::<f64>() {
        _ if ty == "float" => "0.0f".to_owned(),
        Ok(value) if literal.len() > 12 => format!("1e{}", value.abs().max(1.0).log10() as i32 - 9),
        _ => "0.0".to_owned(),
    }
}

/// The box, the digits, and whether they are negative.
const EXTREMES: [(&str, &str, bool); 4] = [
    ("Integer", "2147483647", false),
    ("Integer", "2147483648", true),
    ("Long", "9223372036854775807", false),
    ("Long", "9223372036854775808", true),
];

/// Nobody checks a longer text by reading it.
const MAX_TEXT: usize = 160;

/// Whether a text is short, and has neither an object's address nor a character that was lost on its way here.
pub fn is_readable(text: &str) -> bool {
    let has_address = text.split('@').skip(1).any(|rest| {
        let after = rest.trim_start_matches(|it: char| it.is_ascii_hexdigit());
        let digits = rest.len() - after.len();
        digits > 4 || (digits > 0 && !after.starts_with(|it: char| it.is_alphanumeric() || it == '.'))
    });
    text.len() <= MAX_TEXT && !has_address && !text.contains(char::REPLACEMENT_CHARACTER)
}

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
        "Integer" | "Long" if EXTREMES.contains(&(name, text.trim_start_matches('-'), text.starts_with('-'))) => {
            format!("{name}.{}_VALUE", if text.starts_with('-') { "MIN" } else { "MAX" })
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
