//! The definition of a direct call, applied to the stacks that the `MethodEntry` tracer saw.

use std::collections::{BTreeMap, BTreeSet};
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::process::Command;

use firsthand_testkit::{Project, agent, files, run};

const SYNTHETIC: u16 = 0x1000;

struct Frame<'t> {
    class: &'t str,
    name: &'t str,
    descriptor: &'t str,
    access: u16,
}

/// Runs a JUnit 4 class under the tracer alone. Its tests are its public methods.
pub fn direct_calls(project: &Project, test_class: &str) -> BTreeMap<String, BTreeSet<String>> {
    let trace = project.root().join("trace.txt");
    project.jvm().after([format!("-agentpath:{}={}", tracer(), trace.display())]).junit4(&[test_class]).run().success();
    let mut calls = BTreeMap::<String, BTreeSet<String>>::new();
    let mut test = String::new();
    for line in files::read(&trace).lines() {
        let stack: Vec<_> = line.split('\t').map(Frame::parse).collect();
        let callee = &stack[0];
        if callee.class == test_class.replace('.', "/") && callee.access == 1 && callee.name != "<init>" {
            test = callee.name.to_owned();
            calls.insert(test.clone(), BTreeSet::new());
        } else if is_direct(&stack) {
            let call = format!("{}.{}{}", callee.class.replace('/', "."), callee.name, callee.descriptor);
            calls.get_mut(&test).expect("the fixture calls only from tests").insert(call);
        }
    }
    calls
}

fn tracer() -> String {
    let folder = agent().parent().unwrap().to_owned();
    let profile = if folder.ends_with("release") { "release" } else { "dev" };
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--quiet", "--example", "tracer", "--profile", profile, "--target-dir"]).arg(files::target());
    let library = folder.join(format!("examples/{DLL_PREFIX}tracer{DLL_SUFFIX}"));
    // `cargo test` builds it, unless it was asked for one test target.
    if !library.exists() {
        run(&mut cargo).success();
    }
    library.display().to_string()
}

fn is_direct(stack: &[Frame<'_>]) -> bool {
    let callee = &stack[0];
    let is_written = callee.access & SYNTHETIC == 0 && !callee.class.contains("$$Lambda") && callee.name != "<clinit>";
    let callers: Vec<_> = stack[1..].iter().filter(|frame| !frame.only_forwards()).collect();
    let Some(test) = callers.iter().position(|frame| frame.class.starts_with("tests/")) else { return false };
    let through_proxy = || {
        let reflected = stack[1..].iter().find(|frame| frame.access & SYNTHETIC == 0).is_some_and(Frame::only_forwards);
        reflected && callers[test - 1].class.contains("$Proxy") && callers[test - 1].name == callee.name
    };
    callee.class.starts_with("app/") && is_written && (test == 0 || through_proxy())
}

impl<'t> Frame<'t> {
    fn parse(text: &'t str) -> Self {
        let [class, name, descriptor, access] = text.split(' ').collect::<Vec<_>>()[..] else { panic!("{text}") };
        Self { class, name, descriptor, access: access.parse().unwrap() }
    }

    fn only_forwards(&self) -> bool {
        let packages = ["java/lang/invoke/", "java/lang/reflect/", "jdk/internal/reflect/", "sun/reflect/"];
        (self.access & SYNTHETIC != 0 && !self.name.starts_with("lambda$") && !self.class.contains("$$Lambda"))
            || packages.iter().any(|package| self.class.starts_with(package))
            || (self.class, self.name) == ("java/lang/Class", "newInstance")
    }
}
