//! Seeded programs with random hierarchies, overrides and signatures, and tests that call them in every way.

use std::fmt::Write;
use std::ops::Range;

use fastrand::Rng;
use firsthand_testkit::{Project, ProjectBuilder};

pub const TESTS: &str = "tests.RandomTest";
const METHODS: usize = 5;
const CLASSES: usize = 6;
const TYPES: [Type; 5] = [
    Type { name: "int", value: "1" },
    Type { name: "long", value: "2L" },
    Type { name: "double", value: "3.0" },
    Type { name: "String", value: "\"s\"" },
    Type { name: "int[]", value: "new int[0]" },
];

#[derive(Clone, Copy)]
struct Type {
    name: &'static str,
    value: &'static str,
}

/// Each program is an interface `I` with nested classes `C0…`. Every method takes a depth first, which ends recursion.
struct Program {
    random: Rng,
    name: String,
    parameters: Vec<Vec<Type>>,
}

pub fn generate(seeds: Range<u64>) -> ProjectBuilder {
    let mut project = Project::builder();
    let mut tests = String::new();
    for seed in seeds {
        let mut random = Rng::with_seed(seed);
        let parameters =
            (0..METHODS).map(|_| (0..random.usize(..5)).map(|_| TYPES[random.usize(..5)]).collect()).collect();
        let mut program = Program { random, name: format!("I{seed}"), parameters };
        project = project.main(&format!("app/I{seed}.java"), &program.application());
        tests += &program.tests();
    }
    let imports = "import app.*; import java.lang.invoke.*; import java.util.*;";
    let helper = "static <T> T quietly(java.util.concurrent.Callable<T> call) { try { return call.call(); } catch (Exception e) { return null; } }";
    project.test(
        "tests/RandomTest.java",
        &format!("package tests; {imports}\npublic class RandomTest {{\n{helper}\n{tests}}}"),
    )
}

impl Program {
    fn application(&mut self) -> String {
        let name = self.name.clone();
        let mut out = format!("package app;\npublic interface {name}<T> {{\n");
        let defaults: Vec<_> = (0..METHODS).map(|_| self.random.bool()).collect();
        for (method, is_default) in defaults.iter().enumerate() {
            let head = self.head(method);
            let body = self.body(method, false);
            writeln!(out, "{}", if *is_default { format!("default T {head} {body}") } else { format!("T {head};") })
                .unwrap();
        }
        for class in 0..CLASSES {
            let parent = (class > 0 && self.random.u8(..4) > 0).then(|| self.random.usize(..class));
            let extends = parent.map_or(format!("implements {name}<String>"), |parent| format!("extends C{parent}"));
            let first = self.random.usize(..METHODS);
            let second = self.random.usize(..METHODS);
            writeln!(out, "class C{class} {extends} {{ public C{class}() {{}} public C{class}(long x) {{ this(); }}")
                .unwrap();
            writeln!(out, "public static String s(int d) {{ return new C{class}().{}; }}", self.call(first, "d"))
                .unwrap();
            if self.random.bool() {
                writeln!(out, "public String toString() {{ return \"\" + {}; }}", self.call(second, "0")).unwrap();
            }
            for (method, is_default) in defaults.iter().enumerate() {
                if (parent.is_none() && !is_default) || self.random.u8(..3) == 0 {
                    writeln!(out, "public String {} {}", self.head(method), self.body(method, parent.is_some()))
                        .unwrap();
                }
            }
            out += "}\n";
        }
        out + "}\n"
    }

    fn head(&self, method: usize) -> String {
        let parameters =
            self.parameters[method].iter().enumerate().map(|(number, Type { name, .. })| format!(", {name} p{number}"));
        format!("m{method}(int d{})", parameters.collect::<String>())
    }

    fn arguments(&self, method: usize, depth: &str) -> String {
        self.parameters[method].iter().fold(depth.to_owned(), |all, Type { value, .. }| all + ", " + value)
    }

    fn call(&self, method: usize, depth: &str) -> String {
        format!("m{method}({})", self.arguments(method, depth))
    }

    fn body(&mut self, method: usize, has_parent: bool) -> String {
        let mut out = String::from("{ if (d > 0) {\n");
        for _ in 0..self.random.usize(..3) {
            let class = self.random.usize(..CLASSES);
            let other = self.random.usize(..METHODS);
            out += &match self.random.u8(..7) {
                0 if has_parent => format!("super.{};", self.call(method, "d - 1")),
                // A decorator: the same method on another object.
                1 => format!("new C{class}().{};", self.call(method, "d - 1")),
                2 => format!("C{class}.s(d - 1);"),
                3 => format!("((Runnable) () -> {}).run();", self.call(other, "d - 1")),
                4 => "if (d == 1) throw new IllegalStateException();".to_owned(),
                _ => format!("{};", self.call(other, "d - 1")),
            };
        }
        out + "\n} return null; }"
    }

    fn tests(&mut self) -> String {
        let name = self.name.clone();
        let mut out = String::new();
        for method in 0..METHODS {
            let head = self.head(method);
            writeln!(out, "interface {name}F{method} {{ Object {head}; }}").unwrap();
        }
        for test in 0..8 {
            writeln!(out, "@org.junit.Test public void test{name}x{test}() {{").unwrap();
            for _ in 0..self.random.usize(1..5) {
                writeln!(out, "try {{ {} }} catch (Throwable e) {{}}", self.statement()).unwrap();
            }
            out += "}\n";
        }
        out
    }

    fn statement(&mut self) -> String {
        let name = self.name.clone();
        let [class, other] = [0; 2].map(|_| format!("{name}.C{}", self.random.usize(..CLASSES)));
        let method = self.random.usize(..METHODS);
        let depth = self.random.u8(..3).to_string();
        let call = self.call(method, &depth);
        let arguments = self.arguments(method, &depth);
        let types = self.parameters[method]
            .iter()
            .fold("int.class".to_owned(), |all, Type { name, .. }| format!("{all}, {name}.class"));
        let reflected = format!("{name}.class.getMethod(\"m{method}\", {types})");
        match self.random.u8(..12) {
            0 => format!("new {class}(1L).{call};"),
            1 => format!(
                "for ({name}<String> each : Arrays.<{name}<String>>asList(new {class}(), new {other}())) each.{call};"
            ),
            2 => format!("(({name}F{method}) new {class}()::m{method}).{call};"),
            3 => format!("quietly(() -> new {class}().{call});"),
            4 => format!("{reflected}.invoke(new {class}(), {arguments});"),
            5 => format!("MethodHandles.lookup().unreflect({reflected}).invoke(new {class}(), {arguments});"),
            6 => format!("Optional.of({depth}).map({class}::s);"),
            7 => format!("String.valueOf(new {class}());"),
            8 => format!("Optional.<Object>of(new {class}()).map(Object::toString);"),
            9 => format!("quietly({class}::new).{call};"),
            10 => format!("new {class}() {{ public String {} {{ return null; }} }}.{call};", self.head(0)),
            _ => format!("{name}<?> never = null; new {class}(); never.{call};"),
        }
    }
}
