//! A fresh JVM with one mutant in it from the start, and the test framework's own launcher. No worker is involved.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::Path;
use std::process::{Child, ExitStatus};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use firsthand_classfile::{ClassFile, CodeEditor, Constant, Insn, MemberRef, Operand, op};
use firsthand_mutants::{Mutation, Selection};
use firsthand_testkit::pit::Id;
use firsthand_testkit::{files, run};
use serde_json::Value;

use super::subject::Subject;
use crate::suite::json::items;
use crate::suite::{self, Suite};

/// The exit code of a JVM that has reached the place of the mutant.
const EXIT_REACHED: i16 = 77;
/// Several times what the tests of any mutant take.
const TIMEOUT: Duration = Duration::from_secs(60);

pub struct FreshJvm<'s> {
    suite: &'s Suite,
    /// The tests with the lines that they ran, as `report --per-test` lists them.
    recorded: Vec<Value>,
    /// The tests that do not pass without a mutant.
    failing: BTreeSet<String>,
}

impl<'s> FreshJvm<'s> {
    pub fn new(subject: &'s Subject) -> Self {
        let suite = &subject.suite;
        let folder = subject.folder("firsthand");
        run(suite.firsthand_report(&folder).arg("--per-test")).success();
        let tests = files::read_json(&folder.join("report.json"))["tests"].take();
        let recorded = [items(&tests["list"]), items(&tests["fixtures"])].concat();
        Self { suite, recorded, failing: failures(&folder) }
    }

    /// A status as PIT spells it. Only if asked does it tell `NO_COVERAGE` from `SURVIVED`.
    pub fn status_of(&self, id: &Id, asks_coverage: bool) -> Result<&'static str> {
        let bytes = std::fs::read(self.suite.classes().join(id.class.replace('.', "/") + ".class"))?;
        let class = ClassFile::parse(&bytes)?;
        let has_id = |mutation: &Mutation| {
            let method = &class.methods[mutation.member];
            method.name() == id.method
                && method.descriptor() == id.descriptor
                && mutation.pit_indexes[0] == id.index
                && mutation.operator.pit_class() == id.mutator
        };
        let mutation = firsthand_mutants::of_class(&class, &Selection::default())?
            .into_iter()
            .find(has_id)
            .context("no such mutant")?;
        let suite = self.suite.only(|test_class| self.is_near(test_class, &class));
        let status = self.run(&suite, &class, &firsthand_mutants::class_with(&class, &[&mutation])?)?;
        if status != "SURVIVED" || !asks_coverage {
            return Ok(status);
        }
        let is_reached = self.run(&suite, &class, &exiting_at(&class, &mutation)?)? == "REACHED";
        Ok(if is_reached { "SURVIVED" } else { "NO_COVERAGE" })
    }

    /// A suite of one class runs whole. Of a larger one, the classes run that are in the mutant's package or ran any
    /// line of its source file, since all of commons-lang takes over a minute.
    fn is_near(&self, test_class: &str, class: &ClassFile<'_>) -> bool {
        let package = class.name().rsplit_once('/').map_or("", |(package, _)| package);
        let file = format!("src/main/java/{package}/{}", class.source_file().unwrap_or_default());
        let is_own = |test: &&Value| test["class"].as_str().and_then(|name| name.split('$').next()) == Some(test_class);
        let mut own = self.recorded.iter().filter(is_own).peekable();
        let is_beside = test_class.rsplit_once('.').is_some_and(|(own, _)| own.replace('.', "/") == package);
        own.peek().is_none() || is_beside || own.any(|test| test["lines"].get(&file).is_some())
    }

    fn run(&self, suite: &Suite, class: &ClassFile<'_>, changed: &[u8]) -> Result<&'static str> {
        let scratch = files::scratch();
        let folder = scratch.path();
        let ahead = folder.join("mutant");
        files::write(&ahead.join(format!("{}.class", class.name())), changed);
        let log = File::create(folder.join("log"))?;
        let mut java = suite.jvm_with(&[ahead], &["-XX:TieredStopAtLevel=1".to_owned()], folder);
        let child = java.stdout(log.try_clone()?).stderr(log).spawn()?;
        let Some(status) = wait_or_kill(child)? else { return Ok("TIMED_OUT") };
        Ok(match status.code() {
            Some(0) if failures(folder).is_subset(&self.failing) => "SURVIVED",
            Some(code) if code == i32::from(EXIT_REACHED) => "REACHED",
            // The launcher also ends with an exception if a mutant keeps the suite from being built.
            Some(0 | 1) => "KILLED",
            _ => "RUN_ERROR",
        })
    }
}

/// `None` if it had to be killed.
fn wait_or_kill(mut child: Child) -> Result<Option<ExitStatus>> {
    let start = Instant::now();
    while start.elapsed() <= TIMEOUT {
        if let Some(status) = child.try_wait()? {
            return Ok(Some(status));
        }
        thread::sleep(Duration::from_millis(20));
    }
    child.kill()?;
    child.wait()?;
    Ok(None)
}

fn failures(folder: &Path) -> BTreeSet<String> {
    suite::outcomes(folder).into_iter().filter(|line| line.ends_with("\tFAILED")).collect()
}

/// The class, ending the JVM where the mutant would be.
fn exiting_at(class: &ClassFile<'_>, mutation: &Mutation) -> Result<Vec<u8>> {
    let mut class = class.clone();
    let code = class.code(&class.methods[mutation.member])?.context("a method without code")?;
    let exit = MemberRef { owner: "java/lang/System", name: "exit", descriptor: "(I)V" };
    let exit = Insn::new(op::INVOKESTATIC, Operand::Pool(class.pool.add_member(Constant::Method, exit)?));
    let mut editor = CodeEditor::new(&code, 1);
    for at in &mutation.places {
        editor.before(*at, [Insn::push(EXIT_REACHED), exit.clone()]);
    }
    editor.apply(&mut class, mutation.member)?;
    Ok(class.to_bytes()?)
}
