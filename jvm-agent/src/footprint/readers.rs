//! Who, by the stack, is using a file, a resource, a variable, a program or a socket.

use crate::calls::{Calls, Frame, is_lambda, is_project};
use crate::vm::Env;

/// Most questions are settled by the first few frames, and each further one costs time.
const DEPTHS: [usize; 2] = [12, 256];
/// The JDK's loader probes each class folder for each class that it loads, and is then right below the hook.
const DEPTHS_OF_LOADERS: [usize; 3] = [5, DEPTHS[0], DEPTHS[1]];

const JDK: [&str; 4] = ["java/", "jdk/", "sun/", "com/sun/"];
/// The parts of the JDK that keep what they read for the life of the JVM, as any static initialiser does.
const JDK_KEEPERS: [&str; 6] = [
    "java/util/logging/",
    "java/util/prefs/",
    "java/sql/",
    "java/nio/charset/",
    "sun/security/ssl/",
    "sun/net/www/MimeT",
];

/// Libraries that read what they are told to, each time anew.
const FORWARDERS: [&str; 21] = [
    "javax/imageio/",
    "javax/xml/",
    "kotlin/io/",
    "kotlin/collections/",
    "kotlin/sequences/",
    "groovy/lang/",
    "org/codehaus/groovy/runtime/",
    "org/codehaus/groovy/reflection/",
    "org/codehaus/groovy/vmplugin/",
    "scala/io/",
    "okio/",
    "com/google/common/io/",
    "org/apache/catalina/loader/",
    "org/apache/commons/io/",
    "org/springframework/core/io/",
    "org/springframework/util/",
    "com/fasterxml/jackson/core/",
    "com/fasterxml/jackson/databind/Object",
    "org/assertj/",
    "org/hamcrest/",
    "org/junit/jupiter/api/Assert",
];
/// The same, but what calls them is the test framework.
const ARGUMENT_SOURCES: &str = "org/junit/jupiter/params/";

/// Libraries that read a class file only for what reflection would show of it, or to weave it, which leaves its probes.
const METADATA_READERS: [&str; 5] = [
    "org/springframework/core/type/classreading/",
    "org/springframework/core/LocalVariableTable",
    "org/hibernate/",
    "org/aspectj/",
    "net/bytebuddy/",
];

/// What starts the JVM, or an agent in it. Mockito attaches its own through a process and a socket, or through JNA.
/// SQLite's driver looks around the machine only to pick its native library.
const AGENTS: [&str; 10] = [
    "org/sqlite/SQLiteJDBCLoader",
    "org/sqlite/util/OSInfo",
    "org/sqlite/util/ProcessRunner",
    "sun/launcher/",
    "sun/instrument/",
    "sun/tools/attach/",
    "net/bytebuddy/agent/",
    "org/jacoco/agent/",
    "com/intellij/rt/",
    "dev/firsthand/",
];
const BUILD_TOOLS: [&str; 3] = ["org/apache/maven/surefire/", "org/gradle/", "worker/org/gradle/"];
/// The tests of a Gradle plugin use Gradle's classes too, but on threads that have none of these.
const BUILD_TOOL_WORKERS: [&str; 3] =
    ["org/apache/maven/surefire/", "org/gradle/process/internal/worker/", "worker/org/gradle/"];
/// They look at what the last run has left in the folder of reports, which concerns no test.
const TESTNG_REPORTERS: &str = "org/testng/reporters/";
/// Quarkus reads every variable as it repeats Maven's search for the class path, and one for the host's name in its log.
const READERS_OF_THE_MACHINE: [&str; 2] = ["io/quarkus/bootstrap/resolver/", "io/smallrye/common/net/"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Reader {
    /// Its own code, perhaps through libraries that keep nothing.
    Project,
    Library {
        /// The first two parts of its name.
        package: String,
        /// The one that asks.
        class: String,
        reads_only_metadata: bool,
    },
    /// The build tool, a reporter of results or an agent, for a purpose of its own.
    Tool,
}

impl Reader {
    pub fn current(env: &mut Env, calls: &Calls) -> Self {
        for depth in DEPTHS {
            let stack = calls.stack(env, None, depth);
            let Some(position) = stack.iter().position(|frame| !passes_on(frame)) else { continue };
            let frame = &stack[position];
            let is_agent = starts_with_any(frame, &AGENTS) && !is_project(frame);
            let is_reporter = frame.method.class.starts_with("org/testng/")
                && is_called_by(env, calls, |caller| caller.method.class.starts_with(TESTNG_REPORTERS));
            if is_agent || is_reporter || (starts_with_any(frame, &BUILD_TOOLS) && is_build_tool(env, calls)) {
                return Self::Tool;
            }
            if let Some(keeper) = stack[..position].iter().find(|frame| keeps(frame)) {
                return Self::library_of(keeper);
            }
            let is_for_project = is_project(frame) || frame.method.class.starts_with(ARGUMENT_SOURCES);
            return if is_for_project { Self::Project } else { Self::library_of(frame) };
        }
        Self::Project
    }

    /// Who is reading variables.
    pub fn of_variables(env: &mut Env, calls: &Calls) -> Self {
        let is_of_machine = is_called_by(env, calls, |frame| starts_with_any(frame, &READERS_OF_THE_MACHINE));
        if is_of_machine { Self::Tool } else { Self::current(env, calls) }
    }

    /// What belongs in an input's `library`.
    pub fn package(&self) -> Option<String> {
        match self {
            Self::Library { package, .. } => Some(package.clone()),
            Self::Project | Self::Tool => None,
        }
    }

    pub fn reads_only_metadata(&self) -> bool {
        matches!(self, Self::Library { reads_only_metadata: true, .. })
    }

    pub fn is_jdk(&self) -> bool {
        matches!(self, Self::Library { package, .. } if JDK.iter().any(|start| format!("{package}/").starts_with(start)))
    }

    fn library_of(frame: &Frame) -> Self {
        let package = frame.method.class.rsplit_once('/').map_or("", |(package, _)| package);
        Self::Library {
            package: package.split('/').take(2).collect::<Vec<_>>().join("/"),
            class: frame.method.class.to_string(),
            reads_only_metadata: starts_with_any(frame, &METADATA_READERS),
        }
    }
}

/// Whether a class loader is searching its class path or reading a class, and not the project's code on its behalf.
pub fn is_class_loader(env: &mut Env, calls: &Calls) -> bool {
    is_called_within(env, calls, &DEPTHS_OF_LOADERS, |frame| {
        frame.method.class.contains("/URLClassPath") || matches!(frame.method.name.as_str(), "loadClass" | "findClass")
    })
}

/// Whether a jar is being opened as a `ZipFile`, whose entries then count one by one.
pub fn is_zip_file(env: &mut Env, calls: &Calls) -> bool {
    is_called_by(env, calls, |frame| frame.method.class.starts_with("java/util/zip/ZipFile"))
}

/// Whether there is such a frame before any of the project.
fn is_called_by(env: &mut Env, calls: &Calls, is_wanted: impl Fn(&Frame) -> bool) -> bool {
    is_called_within(env, calls, &DEPTHS, is_wanted)
}

/// The same, looking at ever more frames until one of either kind is among them.
fn is_called_within(env: &mut Env, calls: &Calls, depths: &[usize], is_wanted: impl Fn(&Frame) -> bool) -> bool {
    let answer = depths.iter().find_map(|depth| {
        let stack = calls.stack(env, None, *depth);
        stack.iter().find(|frame| is_project(frame) || is_wanted(frame)).map(|frame| !is_project(frame))
    });
    answer == Some(true)
}

fn is_build_tool(env: &mut Env, calls: &Calls) -> bool {
    let stack = calls.stack(env, None, DEPTHS[1]);
    !stack.iter().any(|frame| is_project(frame))
        && stack.iter().any(|frame| starts_with_any(frame, &BUILD_TOOL_WORKERS))
}

fn passes_on(frame: &Frame) -> bool {
    let is_plumbing =
        starts_with_any(frame, &JDK) || starts_with_any(frame, &FORWARDERS) || is_lambda(&frame.method.class);
    is_plumbing && !is_project(frame) && !starts_with_any(frame, &AGENTS)
}

fn keeps(frame: &Frame) -> bool {
    frame.method.name == "<clinit>" || starts_with_any(frame, &JDK_KEEPERS)
}

fn starts_with_any(frame: &Frame, prefixes: &[&str]) -> bool {
    prefixes.iter().any(|prefix| frame.method.class.starts_with(prefix))
}
