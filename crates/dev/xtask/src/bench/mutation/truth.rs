//! A fresh JVM with one mutant in it from the start, and the test framework's own launcher. No worker is involved.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use firsthand_classfile::{ClassFile, CodeEditor, Constant, Insn, MemberRef, Operand, op};
use firsthand_mutants::Mutation;
use firsthand_testkit::pit::Id;
use firsthand_testkit::{files, run};
use serde_json::Value;

use super::Subject;
use crate::suite::{self, Suite};

const TRIPPED: i16 = 77;

pub struct Truth<'s> {
    suite: &'s Suite,
    /// The tests with the lines that they ran, as `report --per-test` lists them.
    recorded: Vec<Value>,
    /// The tests that do not pass without a mutant.
    red: BTreeSet<String>,
}

impl<'s> Truth<'s> {
    pub fn new(subject: &'s Subject) -> Self {
        let (suite, folder) = (&subject.suite, subject.folder("firsthand"));
        run(suite.firsthand_report(&folder).arg("--per-test")).success();
        let tests = files::read_json(&folder.join("report.json"))["tests"].take();
        let recorded = ["list", "fixtures"].iter().filter_map(|key| tests[key].as_array()).flatten().cloned().collect();
        Self { suite, recorded, red: failures(&folder) }
    }

    /// A status as PIT spells it. Only if asked does it tell `NO_COVERAGE` from `SURVIVED`.
    pub fn of(&self, id: &Id, asks_coverage: bool) -> Result<&'static str> {
        let bytes = std::fs::read(self.suite.classes().join(id.class.replace('.', "/") + ".class"))?;
        let class = ClassFile::parse(&bytes)?;
        let is_it = |it: &Mutation| {
            let method = &class.methods[it.member];
            (method.name(), method.descriptor(), it.pit_indexes[0]) == (&id.method, &id.descriptor, id.index)
                && it.operator.pit_class() == id.mutator
        };
        let mutation = firsthand_mutants::of_class(&class)?.into_iter().find(is_it).context("no such mutant")?;
        let suite = self.suite.only(|test_class| self.is_near(test_class, &class));
        let status = self.run(&suite, &class, &firsthand_mutants::class_with(&class, &mutation)?)?;
        if status != "SURVIVED" || !asks_coverage {
            return Ok(status);
        }
        let is_reached = self.run(&suite, &class, &with_tripwire(&class, &mutation)?)? == "TRIPPED";
        Ok(if is_reached { "SURVIVED" } else { "NO_COVERAGE" })
    }

    /// A suite of one class runs whole. Of a larger one, the classes run that are in the mutant's package or ran any
    /// line of its source file, since all of commons-lang takes over a minute.
    fn is_near(&self, test_class: &str, class: &ClassFile<'_>) -> bool {
        let package = class.name().rsplit_once('/').map_or("", |(package, _)| package);
        let file = format!("src/main/java/{package}/{}", class.source_file().unwrap_or_default());
        let is_own = |test: &&Value| test["class"].as_str().and_then(|it| it.split('$').next()) == Some(test_class);
        let mut own = self.recorded.iter().filter(is_own).peekable();
        let is_beside = test_class.rsplit_once('.').is_some_and(|(it, _)| it.replace('.', "/") == package);
        own.peek().is_none() || is_beside || own.any(|test| test["lines"].get(&file).is_some())
    }

    fn run(&self, suite: &Suite, class: &ClassFile<'_>, changed: &[u8]) -> Result<&'static str> {
        let scratch = files::scratch();
        let (folder, ahead) = (scratch.path(), scratch.path().join("mutant"));
        files::write(&ahead.join(format!("{}.class", class.name())), changed);
        let log = File::create(folder.join("log"))?;
        let mut java = suite.jvm_with(&[ahead], &["-XX:TieredStopAtLevel=1".to_owned()], folder);
        let (start, mut child) = (Instant::now(), java.stdout(log.try_clone()?).stderr(log).spawn()?);
        let status = loop {
            match child.try_wait()? {
                Some(status) => break status,
                None if start.elapsed() > TIME => {
                    return Ok(child.kill().and_then(|()| child.wait()).map(|_| "TIMED_OUT")?);
                }
                None => thread::sleep(Duration::from_millis(20)),
            }
        };
        Ok(match status.code() {
            Some(0) if failures(folder).is_subset(&self.red) => "SURVIVED",
            Some(code) if code == i32::from(TRIPPED) => "TRIPPED",
            // The launcher also ends with an exception if a mutant keeps the suite from being built.
            Some(0 | 1) => "KILLED",
            _ => "RUN_ERROR",
        })
    }
}

/// Several times what the tests of any mutant take.
const TIME: Duration = Duration::from_secs(60);

fn failures(folder: &Path) -> BTreeSet<String> {
    suite::outcomes(folder).into_iter().filter(|line| line.ends_with("\tFAILED")).collect()
}

/// The class, ending the JVM where the mutant would be.
fn with_tripwire(class: &ClassFile<'_>, mutation: &Mutation) -> Result<Vec<u8>> {
    let mut class = class.clone();
    let code = class.code(&class.methods[mutation.member])?.context("a method without code")?;
    let exit = MemberRef { owner: "java/lang/System", name: "exit", descriptor: "(I)V" };
    let exit = Insn::new(op::INVOKESTATIC, Operand::Pool(class.pool.add_member(Constant::Method, exit)?));
    let mut editor = CodeEditor::new(&code, 1);
    mutation.places.iter().for_each(|at| editor.before(*at, [Insn::push(TRIPPED), exit.clone()]));
    editor.apply(&mut class, mutation.member)?;
    Ok(class.to_bytes()?)
}
