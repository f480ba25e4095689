//! Where the frameworks and executors are made to call the runtime.

use firsthand_classfile::{ClassFile, Code, CodeEditor, Insn, Operand, Pool, Result, access, op};

use super::Event::{self, *};
use crate::runtime::{self, EVENTS};

#[derive(Debug, Clone, Copy)]
enum Value {
    /// `this` or an object parameter, by its slot.
    Local(u16),
    /// Only as the first value.
    Returned,
}

#[derive(Debug, Clone, Copy)]
enum Hook {
    Entry(Event, &'static [Value]),
    /// Before each return.
    Exit(Event, &'static [Value]),
    Submits(Value),
    /// The whole method runs the task `this`, and catches what it throws.
    IsTask,
    /// The method's calls of `Runnable.run` run tasks; if one throws, the thread ends.
    RunsTasks,
}

use Hook::{Entry, Exit};
use Value::{Local, Returned};

const THIS: Value = Local(0);

/// Each hook with its method's name and the start of its descriptor.
fn hooks_of(class: &str) -> &'static [(&'static str, &'static str, Hook)] {
    const RUN_3: &str = "(Ljunit/framework/TestResult;)";
    const RUN_4: &str = "(Lorg/junit/runner/notification/RunNotifier;)";
    const METHOD: &str = "(Lorg/testng/ITestNGMethod;";
    const CLASS: &str = "(Lorg/testng/ITestClass;";
    const CONFIGURES: (&str, &str, Hook) = (
        "invokeConfigurationMethod",
        "(Ljava/lang/Object;Lorg/testng/ITestNGMethod;",
        Entry(TestNgConfigures, &[Local(1), Local(2)]),
    );
    match class {
        "java/util/concurrent/ThreadPoolExecutor" => {
            &[("execute", "", Hook::Submits(Local(1))), ("runWorker", "", Hook::RunsTasks)]
        }
        "java/util/concurrent/ScheduledThreadPoolExecutor" => &[("delayedExecute", "", Hook::Submits(Local(1)))],
        "java/util/concurrent/ForkJoinTask" => &[("<init>", "()", Hook::Submits(THIS)), ("doExec", "()", Hook::IsTask)],
        "junit/framework/TestSuite" => &[
            ("<init>", "", Exit(JUnit3SuiteMade, &[THIS])),
            ("createTest", "", Entry(JUnit3Constructing, &[])),
            ("createTest", "", Exit(JUnit3Constructed, &[Returned])),
            ("run", RUN_3, Entry(JUnit3SuiteStarts, &[THIS])),
            ("run", RUN_3, Exit(JUnit3SuiteEnds, &[])),
        ],
        "junit/extensions/TestDecorator" => &[
            ("<init>", "", Exit(JUnit3SuiteMade, &[THIS])),
            ("basicRun", RUN_3, Entry(JUnit3SuiteStarts, &[THIS])),
            ("basicRun", RUN_3, Exit(JUnit3SuiteEnds, &[])),
        ],
        "junit/framework/TestResult" => &[
            ("startTest", "", Exit(JUnit3Started, &[THIS, Local(1)])),
            ("addError", "", Entry(JUnit3Failed, &[THIS])),
            ("addFailure", "", Entry(JUnit3Failed, &[THIS])),
            ("endTest", "", Entry(JUnit3Finished, &[THIS])),
        ],
        "org/junit/runners/ParentRunner" => {
            &[("run", RUN_4, Entry(JUnit4RunnerStarts, &[THIS])), ("run", RUN_4, Exit(JUnit4RunnerEnds, &[]))]
        }
        // Subclasses replace one or the other.
        "org/junit/runners/BlockJUnit4ClassRunner" => {
            &[("methodBlock", "", Entry(Prelude, &[])), ("createTest", "", Entry(Prelude, &[]))]
        }
        "org/junit/runner/notification/RunNotifier" => &[
            ("fireTestStarted", "", Exit(JUnit4Started, &[THIS, Local(1)])),
            ("fireTestFailure", "", Entry(JUnit4Failed, &[THIS])),
            ("fireTestAssumptionFailed", "", Entry(JUnit4Aborted, &[THIS])),
            ("fireTestIgnored", "", Entry(JUnit4Ignored, &[THIS, Local(1)])),
            ("fireTestFinished", "", Entry(JUnit4Finished, &[THIS])),
        ],
        "org/junit/platform/engine/support/hierarchical/NodeTestTask" => &[("prepare", "()", Entry(Prelude, &[]))],
        "org/junit/platform/launcher/core/ExecutionListenerAdapter" => &[
            ("executionStarted", "", Exit(PlatformStarted, &[THIS, Local(1)])),
            ("executionSkipped", "", Entry(PlatformSkipped, &[THIS, Local(1)])),
            ("executionFinished", "", Entry(PlatformFinished, &[THIS, Local(1), Local(2)])),
        ],
        "org/testng/internal/TestMethodWorker" | "org/testng/internal/invokers/TestMethodWorker" => &[
            ("invokeBeforeClassMethods", CLASS, Entry(TestNgClassStarts, &[Local(1)])),
            ("invokeBeforeClassMethods", CLASS, Exit(TestNgClassEnds, &[])),
            ("invokeTestMethods", METHOD, Entry(TestNgClassStarts, &[Local(1)])),
            ("invokeTestMethods", METHOD, Exit(TestNgClassEnds, &[])),
            ("invokeAfterClassMethods", CLASS, Entry(TestNgClassStarts, &[Local(1)])),
            ("invokeAfterClassMethods", CLASS, Exit(TestNgClassEnds, &[])),
        ],
        "org/testng/internal/Invoker"
        | "org/testng/internal/TestInvoker"
        | "org/testng/internal/invokers/TestInvoker" => &[
            ("invokeMethod", "(Ljava/lang/Object;Lorg/testng/ITestNGMethod;", Entry(TestNgStarts, &[THIS, Local(2)])),
            ("invokeMethod", "(Lorg/testng/internal/", Entry(TestNgStarts, &[THIS, Local(1)])),
            ("invokeMethod", "", Exit(TestNgEnds, &[Returned, THIS])),
            ("invokeTestMethods", "", Exit(TestNgResults, &[Returned])),
            CONFIGURES,
        ],
        "org/testng/internal/ConfigInvoker" | "org/testng/internal/invokers/ConfigInvoker" => &[CONFIGURES],
        "org/springframework/test/context/cache/DefaultCacheAwareContextLoaderDelegate" => &[
            ("loadContextInternal", "", Entry(InterludeStarts, &[])),
            ("loadContextInternal", "", Exit(InterludeEnds, &[])),
        ],
        _ => &[],
    }
}

pub fn is_hooked(class: &str) -> bool {
    !hooks_of(class).is_empty()
}

/// The class with its hooks; `None` if it gets none.
pub fn hook(name: &str, bytes: &[u8]) -> Option<Result<Vec<u8>>> {
    is_hooked(name).then(|| {
        let mut class = ClassFile::parse(bytes)?;
        for position in 0..class.methods.len() {
            let method = &class.methods[position];
            let fits = |name: &str, start: &str| {
                method.name() == name && method.descriptor().starts_with(start) && !method.is(access::BRIDGE)
            };
            let hooks: Vec<Hook> =
                hooks_of(name).iter().filter(|(name, start, _)| fits(name, start)).map(|(.., hook)| *hook).collect();
            let Some(code) = (if hooks.is_empty() { None } else { class.code(method)? }) else { continue };
            let is_constructor = method.name() == "<init>";
            let mut editor = CodeEditor::new(&code, 4);
            hooks.into_iter().try_for_each(|hook| insert(hook, &code, is_constructor, &mut editor, &mut class.pool))?;
            editor.apply(&mut class, position)?;
        }
        class.to_bytes()
    })
}

fn insert(
    hook: Hook,
    code: &Code,
    is_constructor: bool,
    editor: &mut CodeEditor<'_>,
    pool: &mut Pool<'_>,
) -> Result<()> {
    let push = |value: Value| match value {
        Local(slot) => Insn::new(op::ALOAD, Operand::Local(slot)),
        Returned => Insn::simple(op::DUP),
    };
    let tell = |pool: &mut Pool<'_>, event: Event, values: &[Value]| -> Result<Vec<Insn>> {
        let call =
            runtime::invoke(pool, EVENTS, "framework", "(Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;I)V")?;
        let objects = values.iter().copied().map(push).chain(std::iter::repeat(Insn::simple(op::ACONST_NULL)));
        Ok(objects.take(3).chain([Insn::push(event as i16), call]).collect())
    };
    let starts =
        |pool: &mut Pool<'_>| runtime::invoke(pool, EVENTS, "taskStarts", "(Ljava/lang/Object;)Ljava/lang/Object;");
    let ends = |pool: &mut Pool<'_>| runtime::invoke(pool, EVENTS, "taskEnds", "(Ljava/lang/Object;)V");
    let (on_entry, on_exit) = match hook {
        Entry(event, values) => (tell(pool, event, values)?, Vec::new()),
        Exit(event, values) => (Vec::new(), tell(pool, event, values)?),
        Hook::Submits(task) => {
            let name = if is_constructor { "taskCreated" } else { "taskSubmitted" };
            let submit = vec![push(task), runtime::invoke(pool, EVENTS, name, "(Ljava/lang/Object;)V")?];
            if is_constructor { (Vec::new(), submit) } else { (submit, Vec::new()) }
        }
        Hook::IsTask => {
            let token = editor.add_local(pool.add_class("java/lang/Object")?);
            (
                vec![push(THIS), starts(pool)?, Insn::new(op::ASTORE, Operand::Local(token))],
                vec![push(Local(token)), ends(pool)?],
            )
        }
        Hook::RunsTasks => {
            for (at, insn) in code.insns.iter().enumerate() {
                let callee = insn
                    .constant()
                    .filter(|_| insn.op == op::INVOKEINTERFACE)
                    .and_then(|index| pool.member(index).ok());
                if callee.is_some_and(|callee| (callee.owner, callee.name) == ("java/lang/Runnable", "run")) {
                    editor.before(at, [Insn::simple(op::DUP), starts(pool)?, Insn::simple(op::SWAP)]); // .., token, task
                    editor.after(at, [ends(pool)?]);
                }
            }
            return Ok(());
        }
    };
    editor.on_entry(on_entry);
    (0..code.insns.len())
        .filter(|at| code.insns[*at].is_return())
        .for_each(|at| editor.before(at, on_exit.iter().cloned()));
    Ok(())
}
