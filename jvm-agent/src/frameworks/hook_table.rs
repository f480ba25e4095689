//! Where the frameworks and executors are made to call the runtime.

use super::event::Event::{self, *};

#[derive(Debug, Clone, Copy)]
pub enum Value {
    /// `this` or an object parameter, by its slot.
    Local(u16),
    /// Only as the first value.
    Returned,
}

#[derive(Debug, Clone, Copy)]
pub enum Hook {
    Entry(Event, &'static [Value]),
    /// Before each return.
    Exit(Event, &'static [Value]),
    /// The method hands this task to a pool.
    Submits(Value),
    /// The constructor of a task that has many ways into a pool.
    CreatesTask,
    /// The whole method runs the task `this`, and catches what it throws.
    IsTask,
    /// The method's calls of `Runnable.run` run tasks; if one throws, the thread ends.
    RunsTasks,
}

use Hook::{Entry, Exit};
use Value::{Local, Returned};

pub const THIS: Value = Local(0);

/// Each hook with its method's name and the start of its descriptor.
pub fn hooks_of(class: &str) -> &'static [(&'static str, &'static str, Hook)] {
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
        "java/util/concurrent/ForkJoinTask" => &[("<init>", "()", Hook::CreatesTask), ("doExec", "()", Hook::IsTask)],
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
            &[("methodBlock", "", Entry(Preparing, &[])), ("createTest", "", Entry(Preparing, &[]))]
        }
        "org/junit/runner/notification/RunNotifier" => &[
            ("fireTestStarted", "", Exit(JUnit4Started, &[THIS, Local(1)])),
            ("fireTestFailure", "", Entry(JUnit4Failed, &[THIS])),
            ("fireTestAssumptionFailed", "", Entry(JUnit4Aborted, &[THIS])),
            ("fireTestIgnored", "", Entry(JUnit4Ignored, &[THIS, Local(1)])),
            ("fireTestFinished", "", Entry(JUnit4Finished, &[THIS])),
        ],
        "org/junit/platform/engine/support/hierarchical/NodeTestTask" => &[("prepare", "()", Entry(Preparing, &[]))],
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
            ("loadContextInternal", "", Entry(SpringContextStarts, &[])),
            ("loadContextInternal", "", Exit(SpringContextStarted, &[])),
        ],
        _ => &[],
    }
}
