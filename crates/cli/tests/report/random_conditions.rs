//! Random conditions in Java and Kotlin, and what is true of them: the tests evaluate each one here too.

use std::sync::LazyLock;

use firsthand_testkit::{Project, ProjectBuilder, compile, files, maven};
use serde_json::Value;

use crate::support::{each_finding, items, name, text};

const METHODS: usize = 150;

#[derive(Clone, Copy)]
struct Input {
    a: i32,
    b: i32,
    flag: bool,
    is_null: bool,
}

/// Reads the same in both languages.
struct Simple {
    text: &'static str,
    holds: fn(Input) -> bool,
}

const SIMPLE: [Simple; 16] = [
    Simple { text: "a < b", holds: |input| input.a < input.b },
    Simple { text: "a >= b", holds: |input| input.a >= input.b },
    Simple { text: "b > a", holds: |input| input.b > input.a },
    Simple { text: "a == 0", holds: |input| input.a == 0 },
    Simple { text: "a != 0", holds: |input| input.a != 0 },
    Simple { text: "0 < b", holds: |input| 0 < input.b },
    Simple { text: "b <= 0", holds: |input| input.b <= 0 },
    Simple { text: "0 == b", holds: |input| input.b == 0 },
    Simple { text: "a * 0.5 > b", holds: |input| input.a > 2 * input.b },
    Simple { text: "Math.abs(a) == 1", holds: |input| input.a.abs() == 1 },
    Simple { text: "flag", holds: |input| input.flag },
    Simple { text: "flag == true", holds: |input| input.flag },
    Simple { text: "flag == false", holds: |input| !input.flag },
    Simple { text: "name == null", holds: |input| input.is_null },
    Simple { text: "null != name", holds: |input| !input.is_null },
    Simple { text: "odd(a)", holds: |input| input.a % 2 != 0 },
];

enum Condition {
    /// With the values that it has had.
    Simple(&'static Simple, Vec<bool>),
    Not(Box<Condition>),
    Both {
        is_or: bool,
        is_wrapped: bool,
        sides: Box<[Condition; 2]>,
    },
}

impl Condition {
    fn random(random: &mut fastrand::Rng, depth: u32) -> Self {
        match random.u32(..6) {
            0 if depth > 0 => Self::Not(Box::new(Self::random(random, depth - 1))),
            1..5 if depth > 0 => Self::Both {
                is_or: random.bool(),
                is_wrapped: random.bool(),
                sides: Box::new([Self::random(random, depth - 1), Self::random(random, depth - 1)]),
            },
            _ => Self::Simple(&SIMPLE[random.usize(..SIMPLE.len())], Vec::new()),
        }
    }

    fn source(&self) -> String {
        match self {
            Self::Simple(simple, _) => simple.text.to_owned(),
            Self::Not(inner) => format!("!({})", inner.source()),
            Self::Both { is_or, is_wrapped, sides } => {
                let (operator, space) = (if *is_or { "||" } else { "&&" }, if *is_wrapped { "\n" } else { " " });
                format!("({}{space}{operator} {})", sides[0].source(), sides[1].source())
            }
        }
    }

    fn evaluate(&mut self, input: Input) -> bool {
        match self {
            Self::Simple(simple, values) => {
                values.push((simple.holds)(input));
                (simple.holds)(input)
            }
            Self::Not(inner) => !inner.evaluate(input),
            Self::Both { is_or: true, sides, .. } => sides[0].evaluate(input) || sides[1].evaluate(input),
            Self::Both { sides, .. } => sides[0].evaluate(input) && sides[1].evaluate(input),
        }
    }

    /// All that can truly be said of the parts that were evaluated.
    fn truths(&self) -> Vec<String> {
        match self {
            Self::Simple(simple, values) => {
                let never = [true, false].into_iter().filter(|value| !values.is_empty() && !values.contains(value));
                never.map(|value| format!("`{}` was never {value}", simple.text)).collect()
            }
            Self::Not(inner) => inner.truths(),
            Self::Both { sides, .. } => sides.iter().flat_map(Self::truths).collect(),
        }
    }
}

struct Method {
    condition: Condition,
    inputs: Vec<Input>,
}

static PROGRAM: LazyLock<Vec<Method>> = LazyLock::new(|| {
    let mut random = fastrand::Rng::with_seed(1);
    let method = |_| {
        let mut condition = Condition::random(&mut random, 3);
        let mut inputs = Vec::new();
        for _ in 0..random.u32(1..4) {
            let input =
                Input { a: random.i32(-1..3), b: random.i32(-1..3), flag: random.bool(), is_null: random.bool() };
            condition.evaluate(input);
            inputs.push(input);
        }
        Method { condition, inputs }
    };
    (0..METHODS).map(method).collect()
});

fn java() -> String {
    let mut source =
        "package dice;\npublic class Java {\nstatic boolean odd(int n) { return (n & 1) == 1; }\n".to_owned();
    for (at, method) in PROGRAM.iter().enumerate() {
        let uses = ["if (#) return 1; return 0;", "return #\n? 1 : 0;", "while (#) return 1; return 0;"];
        let body = uses[at % uses.len()].replace('#', &method.condition.source());
        source += &format!("public static int m{at}(int a, int b, boolean flag, String name) {{\n{body}\n}}\n");
    }
    source + "}\n"
}

fn kotlin() -> String {
    let mut source = "@file:JvmName(\"Kotlin\")\npackage dice\nfun odd(n: Int) = n % 2 != 0\n".to_owned();
    for (at, method) in PROGRAM.iter().enumerate() {
        let uses = ["if (#) return 1; return 0", "return when {\n# -> 1\nelse -> 0\n}"];
        let body = uses[at % uses.len()].replace('#', &method.condition.source());
        source += &format!("fun m{at}(a: Int, b: Int, flag: Boolean, name: String?): Int {{\n{body}\n}}\n");
    }
    source
}

fn test(classes: &[&str]) -> String {
    let mut calls = String::new();
    for (at, method) in PROGRAM.iter().enumerate() {
        for Input { a, b, flag, is_null } in &method.inputs {
            let name = if *is_null { "null" } else { "\"a\"" };
            calls.extend(classes.iter().map(|class| format!("{class}.m{at}({a}, {b}, {flag}, {name});\n")));
        }
    }
    format!("package dice;\npublic class DiceTest {{ @org.junit.Test public void all() {{\n{calls}}} }}\n")
}

pub fn add_to(project: ProjectBuilder) -> ProjectBuilder {
    let project = project.main("dice/Java.java", &java()).main("dice/Kotlin.kt", &kotlin());
    project.test("dice/DiceTest.java", &test(&["Java", "Kotlin"]))
}

pub fn compiled_by_ecj() -> Project {
    let project = Project::builder().main("dice/Java.java", &java()).test("dice/DiceTest.java", &test(&["Java"]));
    let project = project.libraries(maven::junit4()).compile();
    compile::ecj("3.42.0", &files::walk(&project.sources()), &project.classes(), &["-8", "-g:lines,source"]);
    project
}

/// No claim is false, and most gaps have one.
#[track_caller]
pub fn check(report: &Value, class: &str) {
    let (mut claims, mut counts) = (0, 0);
    for (at, method) in PROGRAM.iter().enumerate() {
        let mut truths = method.condition.truths();
        let findings = each_finding(report).filter(|finding| name(&finding["methods"][0]) == format!("{class}.m{at}"));
        for problem in findings.flat_map(|finding| items(&finding["gaps"])).map(|gap| text(&gap["problem"])) {
            if !problem.starts_with('`') {
                counts += 1;
                continue;
            }
            let truth = truths.iter().position(|truth| truth == problem);
            truths.swap_remove(truth.unwrap_or_else(|| panic!("{class}: {problem} in {}", method.condition.source())));
            claims += 1;
        }
    }
    assert!(claims > 2 * counts && claims > METHODS, "{class}: {claims} claims, {counts} plain counts");
}
