//! A fresh JVM with one mutant in it from the start, and the test framework's own launcher. No worker is involved.

use std::collections::{BTreeSet, HashMap};
use std::fs::File;
use std::process::{Child, ExitStatus};
use std::sync::Mutex;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use firsthand_classfile::{ClassFile, CodeEditor, Constant, Insn, MemberRef, Operand, op};
use firsthand_mutants::Mutation;
use firsthand_project::lock;
use firsthand_testkit::files;

use crate::suite::{self, Suite};

/// The exit code of a JVM that has reached the place of the mutant.
const EXIT_REACHED: i16 = 77;
/// More than any whole suite takes.
const LONGEST_RUN: Duration = Duration::from_secs(300);
/// With a mutant, tests get ten times what they take without, and this.
const EXTRA_TIME: Duration = Duration::from_secs(5);

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Tests {
    pub classes: Vec<String>,
    /// Only the tests of this name.
    pub method: Option<String>,
}

pub struct FreshJvms<'s> {
    suite: &'s Suite,
    without_mutant: Mutex<HashMap<Tests, Run>>,
}

#[derive(Clone)]
struct Run {
    /// `None` if it had to be killed.
    status: Option<ExitStatus>,
    failures: BTreeSet<String>,
    time: Duration,
}

impl<'s> FreshJvms<'s> {
    pub fn new(suite: &'s Suite) -> Self {
        Self { suite, without_mutant: Mutex::default() }
    }

    /// A status as PIT spells it. `None` if the tests cannot run even without the mutant.
    pub fn status(&self, tests: &Tests, class: &ClassFile<'_>, mutation: &Mutation) -> Result<Option<&'static str>> {
        let control = self.control(tests)?;
        if !control.status.is_some_and(|status| status.success()) {
            return Ok(None);
        }
        let changed = firsthand_mutants::class_with(class, &[mutation])?;
        let run = self.run(tests, Some((class.name(), &changed)), 10 * control.time + EXTRA_TIME)?;
        Ok(Some(match run.status.map(|status| status.code()) {
            None => "TIMED_OUT",
            Some(Some(0)) if run.failures.is_subset(&control.failures) => "SURVIVED",
            // The launcher also ends with an exception if a mutant keeps the suite from being built.
            Some(Some(0 | 1)) => "KILLED",
            Some(_) => "RUN_ERROR",
        }))
    }

    pub fn is_reached(&self, tests: &Tests, class: &ClassFile<'_>, mutation: &Mutation) -> Result<bool> {
        let run = self.run(tests, Some((class.name(), &exiting_at(class, mutation)?)), LONGEST_RUN)?;
        let status = run.status.context("the tests do not end")?;
        Ok(status.code() == Some(EXIT_REACHED.into()))
    }

    fn control(&self, tests: &Tests) -> Result<Run> {
        if let Some(known) = lock(&self.without_mutant).get(tests) {
            return Ok(known.clone());
        }
        let run = self.run(tests, None, LONGEST_RUN)?;
        lock(&self.without_mutant).insert(tests.clone(), run.clone());
        Ok(run)
    }

    /// `changed` has the internal name and the bytes of a class that takes the place of the project's.
    fn run(&self, tests: &Tests, changed: Option<(&str, &[u8])>, limit: Duration) -> Result<Run> {
        let scratch = files::scratch();
        let folder = scratch.path();
        let ahead = folder.join("mutant");
        if let Some((name, bytes)) = changed {
            files::write(&ahead.join(format!("{name}.class")), bytes);
        }
        let mut options = vec!["-XX:TieredStopAtLevel=1".to_owned(), "-XX:+UseSerialGC".to_owned()];
        options.extend(tests.method.iter().map(|method| format!("-Dlauncher.method={method}")));
        let mut java = self.suite.with_tests(tests.classes.clone()).jvm_with(&[ahead], &options, folder);
        let log = File::create(folder.join("log"))?;
        let start = Instant::now();
        let status = wait_or_kill(java.stdout(log.try_clone()?).stderr(log).spawn()?, limit)?;
        let outcomes = if status.is_some_and(|status| status.success()) { suite::outcomes(folder) } else { Vec::new() };
        let failures = outcomes.into_iter().filter(|line| line.ends_with("\tFAILED")).collect();
        Ok(Run { status, failures, time: start.elapsed() })
    }
}

/// `None` if it had to be killed.
fn wait_or_kill(mut child: Child, limit: Duration) -> Result<Option<ExitStatus>> {
    let start = Instant::now();
    while start.elapsed() <= limit {
        if let Some(status) = child.try_wait()? {
            return Ok(Some(status));
        }
        thread::sleep(Duration::from_millis(20));
    }
    child.kill()?;
    child.wait()?;
    Ok(None)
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
