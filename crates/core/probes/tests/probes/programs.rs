//! Random Java methods that branch and throw a great deal. Each runs once, so that no run hides what another missed.

use std::path::{Path, PathBuf};

use fastrand::Rng;
use firsthand_testkit::files;

const CLASSES: usize = 12;
const METHODS: usize = 60;

#[derive(Clone, Copy, PartialEq)]
pub enum Java {
    V1_4,
    V8,
}

/// Writes `Main.java`, which comes first, and the classes that it runs.
pub fn write(folder: &Path, seed: u64, java: Java) -> Vec<PathBuf> {
    let mut author = Author { random: Rng::with_seed(seed), java, names: 0 };
    let runs: String = (0..CLASSES).map(|class| format!("P{class}.run();\n")).collect();
    let main = format!("public class Main {{ public static void main(String[] arguments) {{\n{runs}}} }}");
    let classes = (0..CLASSES).map(|class| (format!("P{class}"), author.class(&format!("P{class}"))));
    let write = |(name, text): (String, String)| {
        let file = folder.join(name).with_extension("java");
        files::write(&file, text);
        file
    };
    [("Main".to_owned(), main)].into_iter().chain(classes).map(write).collect()
}

struct Author {
    random: Rng,
    java: Java,
    names: usize,
}

/// In a template, `S`, `E` and `C` between `<` and `>` stand for statements, an int expression and a condition, `@` for a
/// new name, and `~` for a space or a line break. The first of each list holds no further template.
const STATEMENTS: [&str; 19] = [
    "a++;",
    "a =~<E>;",
    "field =~<E>;",
    "this.field += a;",
    "(<C> ? this : none).field = 1;",
    "shared =~<E>;",
    "array[<E> & 3]~= a;",
    "if (<C>)~{ <S> }",
    "if (<C>)~{ <S> } else~{ <S> }",
    "if (<C>)~return <E>;",
    "if (<C>)~throw new IllegalStateException();",
    "for (int @ = 0;~@ < 2;~@++) { <S> if (<C>) continue; <S> if (<C>) break; }",
    "int @ = 0; do { <S> } while (++@ < 2 &&~<C>);",
    "switch (<E>) {~case 0: case 1: <S> case 2: <S> break;~default: <S> }",
    "switch (<E>) {~case 0: <S> break; case 1000: <S> }",
    "try { <S> } catch (RuntimeException @) { <S> }",
    "try { <S> } catch (ArithmeticException @) {~} finally { <S> }",
    "synchronized (<C> ? this : none) { <S> }",
    "switch (<C> ? \"Aa\" : text) {~case \"Aa\": <S> case \"BB\": <S> }",
];
const EXPRESSIONS: [&str; 13] = [
    "a",
    "field",
    "shared",
    "(<E>~+ <E>)",
    "(7~/ <E>)",
    "(int) (7L %~<E>)",
    "array[<E> & 3]",
    "(<C>~? <E>~: <E>)",
    "call(<E>)",
    "(<C> ? this : none)~.field",
    "new int[<E> % 4~- 1].length",
    "((String) (<C> ? (Object) \"\" : this))~.length()",
    "(a > 1 ? Broken.value~: 1)",
];
const CONDITIONS: [&str; 5] = ["a % 2 == 0", "<E>~> 0", "<E> != 1", "(<C>~&& <C>)", "(<C>~|| <C>)"];

impl Author {
    fn class(&mut self, name: &str) -> String {
        let mut text = format!(
            "class {name} {{ static int shared; int field; int[] array = new int[3]; {name} none; String text;
            static class Broken {{ static int value = call(3); }}
            static int call(int n) {{ if (n % 4 == 3) throw new IllegalStateException(); return n + 1; }}\n"
        );
        let mut runs = String::new();
        for method in 0..METHODS {
            text += &format!("int m{method}(int a) {{{} return a; }}\n", self.fill("<S><S>", 4));
            let argument = self.random.u8(..4);
            runs += &format!("try {{ new {name}().m{method}({argument}); }} catch (Throwable expected) {{}}\n");
        }
        format!("{text} static void run() {{\n{runs}}} }}")
    }

    fn fill(&mut self, template: &str, depth: usize) -> String {
        self.names += 1;
        let template = template.replace('@', &format!("v{}", self.names));
        let mut text = String::new();
        let mut rest = &template[..];
        while let Some(next) = rest.chars().next() {
            let (piece, length) = match rest.get(..3) {
                Some("<S>") => {
                    // Java 1.4 has no switch on strings, which is the last.
                    let known = &STATEMENTS[..STATEMENTS.len() - usize::from(self.java == Java::V1_4)];
                    ((0..self.random.u8(1..3)).map(|_| self.gap() + &self.pick(known, depth)).collect(), 3)
                }
                Some("<E>") => (self.pick(&EXPRESSIONS, depth / 2), 3),
                Some("<C>") => (self.pick(&CONDITIONS, depth.min(2)), 3),
                _ if next == '~' => (self.gap(), 1),
                _ => (next.to_string(), 1),
            };
            text += &piece;
            rest = &rest[length..];
        }
        text
    }

    fn pick(&mut self, templates: &[&str], depth: usize) -> String {
        let choice = if depth == 0 { 0 } else { self.random.usize(..templates.len()) };
        self.fill(templates[choice], depth.saturating_sub(1))
    }

    fn gap(&mut self) -> String {
        if self.random.u8(..4) == 0 { " " } else { "\n" }.to_owned()
    }
}
