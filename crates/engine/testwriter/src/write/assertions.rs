//! New assertions, with the library that a test class uses.

use firsthand_worker::Value;

use super::literal::{is_readable, literal};
use super::style::Style;
use crate::parts;
use crate::read::Types;
use crate::syntax::{Kind, Node, Role, STRING, SymbolKind, make, simple_name, text_of};

impl Style {
    /// That a call throws.
    pub fn expecting(&self, exception: &str, call: Node) -> Node {
        if !self.library.is_assertj() && !self.library.has_assert_throws {
            return self.try_fail_catch(exception, call);
        }
        let class_field = make::symbol(SymbolKind::Field, "class", exception, "java.lang.Class", &[]);
        let class_literal = make::using(&class_field, None, Vec::new(), false);
        let lambda = make::node(Kind::Lambda, "", parts!["() -> ", call.in_role(Role::Other)]);
        if self.library.is_assertj() {
            let callee = make::static_method("org.assertj.core.api.Assertions", "assertThatThrownBy", false);
            make::statement(make::call_on(make::call(callee, vec![lambda]), "isInstanceOf", "", vec![class_literal]))
        } else {
            self.assertion("assertThrows", vec![class_literal, lambda])
        }
    }

    /// That an expression has the value that it was seen to have. `None` if that value cannot be written down.
    pub fn equality(&self, seen: &Value, subject: Node) -> Option<Node> {
        if let Some(expected) = literal(seen, &subject.ty) {
            return Some(self.equal(expected, subject));
        }
        let text = seen.text.as_deref()?;
        if !is_readable(text) || subject.ty.ends_with("[]") {
            return None;
        }
        Some(self.equal(make::string(text), make::call_on(subject, "toString", STRING, Vec::new())))
    }

    /// That two expressions are equal. A long fraction may differ in its last digits, as it does between processors.
    pub fn equal(&self, expected: Node, actual: Node) -> Node {
        if let Some(class) = &self.library.fluent_class {
            return self.assert_that(class, actual, "equalTo", "isEqualTo", vec![expected]);
        }
        if expected.kind == Kind::Null {
            return self.assertion("assertNull", vec![actual]);
        }
        let ty = actual.ty.clone();
        let text = text_of(&expected);
        match (&*ty, &*text) {
            ("boolean", "true") => return self.assertion("assertTrue", vec![actual]),
            ("boolean", "false") => return self.assertion("assertFalse", vec![actual]),
            _ => {}
        }
        let is_testng = self.library.class == "org.testng.Assert";
        let mut arguments = if is_testng { vec![actual, expected] } else { vec![expected, actual] };
        if matches!(&*ty, "double" | "float") {
            arguments.push(make::literal(&ty, &tolerance(&ty, &text)));
        }
        self.assertion("assertEquals", arguments)
    }

    pub fn not_null(&self, actual: Node) -> Node {
        match &self.library.fluent_class {
            Some(class) => self.assert_that(class, actual, "notNullValue", "isNotNull", Vec::new()),
            None => self.assertion("assertNotNull", vec![actual]),
        }
    }

    pub fn not_same(&self, one: Node, other: Node) -> Node {
        self.assertion("assertNotSame", vec![one, other])
    }

    /// Uses `assertThrows` wherever the framework has it, whether or not the model does.
    pub fn prefer_assert_throws(&mut self, types: &Types<'_>) {
        self.library.has_assert_throws |= types.has_method(&self.library.class, "assertThrows", 2);
    }

    fn assertion(&self, name: &str, arguments: Vec<Node>) -> Node {
        let callee = make::static_method(&self.library.class, name, self.library.is_qualified);
        make::statement(make::call(callee, arguments))
    }

    /// `assertThat(actual, matcher(arguments))` for Hamcrest, and else `assertThat(actual).method(arguments)`.
    fn assert_that(&self, class: &str, actual: Node, matcher: &str, method: &str, arguments: Vec<Node>) -> Node {
        let callee = make::static_method(class, "assertThat", false);
        if self.library.is_hamcrest() {
            let matcher = make::call(make::static_method("org.hamcrest.CoreMatchers", matcher, false), arguments);
            make::statement(make::call(callee, vec![actual, matcher]))
        } else {
            make::statement(make::call_on(make::call(callee, vec![actual]), method, "", arguments))
        }
    }

    fn try_fail_catch(&self, exception: &str, call: Node) -> Node {
        let Self { brace, indent, .. } = self;
        let failure = self.assertion("fail", vec![make::string(&format!("Expected {}", simple_name(exception)))]);
        let block = make::block(vec![make::statement(call), failure], indent);
        let variable = make::local(1, "expected", exception);
        let mut parameter = make::declaration(self.local_modifiers(), make::class(exception), &variable, None);
        // Its semicolon.
        parameter.parts.pop();
        let catch = parts!["catch (", parameter, format!("){brace}{{\n{indent}// expected\n}}")];
        make::node(Kind::Try, "", parts![format!("try{brace}"), block, *brace, make::node(Kind::Catch, "", catch)])
    }
}

/// About a billionth of a value with many digits, and nothing for any other.
fn tolerance(ty: &str, literal: &str) -> String {
    if ty == "float" {
        return "0.0f".to_owned();
    }
    match literal.parse::<f64>() {
        Ok(value) if literal.len() > 12 => format!("1e{}", value.abs().max(1.0).log10() as i32 - 9),
        _ => "0.0".to_owned(),
    }
}
