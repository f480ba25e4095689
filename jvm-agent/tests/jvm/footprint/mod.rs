//! What each scope depends on besides application code, as the run file has it.
//!
//! `// inputs: Read a.txt, Variable B` before a test of a fixture lists all its inputs.

mod code;
mod inputs;
mod outside;

use std::collections::BTreeSet;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::net::UnixListener;
use std::path::PathBuf;
use std::sync::LazyLock;

use firsthand_project::{Inputs, RunFolder};
use firsthand_rundata::{Dependency, Footprints, Input, Run, ScopeId};
use firsthand_testkit::{Jvm, Project, Recording, files, maven, run};
use serde_json::Value;

use crate::support::{QUICK, fixture, java_at_least};

const TOKEN: &str = "opensesame1";
const DATA: [&str; 7] =
    ["a.txt", "b.txt", "c.txt", "counter.txt", "old-output.txt", "settings.txt", "folder/linked.txt"];

/// One recording of the fixture `footprint`.
struct Shared {
    project: Project,
    recorded: Recorded,
    report: Value,
    tcp_port: u16,
    udp_port: u16,
    unix_path: PathBuf,
}

static SHARED: LazyLock<Shared> = LazyLock::new(|| {
    let project = fixture("footprint").libraries(maven::junit4()).compile();
    for name in DATA {
        files::write(&project.root().join("data").join(name), name);
    }
    files::write(&project.root().join("logging.properties"), "");
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
    // The path of a socket must be short.
    let outside = files::outside();
    let unix_path = outside.path().join("socket");
    let _unix = UnixListener::bind(&unix_path).unwrap();
    let tcp_port = tcp.local_addr().unwrap().port();
    let udp_port = udp.local_addr().unwrap().port();
    let options = [
        format!("-Dtcp={tcp_port}"),
        format!("-Dudp={udp_port}"),
        format!("-Dunix={}", unix_path.display()),
        format!("-DhasUnix={}", java_at_least(16)),
        "-Djava.util.logging.config.file=logging.properties".to_owned(),
    ];
    let recording = project.prepare_with(["--env", &format!("FOOTPRINT_TOKEN={TOKEN}")]);
    let tests = ["tests.FilesTest", "tests.NamesTest", "tests.SocketsTest"];
    let recorded = Recorded::of(&recording, |jvm| jvm.after(&options).junit4(&tests));
    let report = recording.report_with(["--per-test"]);
    Shared { project, recorded, report, tcp_port, udp_port, unix_path }
});

struct Recorded {
    run: Run,
    file: PathBuf,
}

impl Recorded {
    /// All tests must pass, and the footprints have no gap.
    fn of(recording: &Recording<'_>, program: impl Fn(Jvm) -> Jvm) -> Self {
        let recorded = Self::with_any_gaps(recording, program);
        assert_eq!(recorded.footprints().gaps, [""; 0]);
        recorded
    }

    fn with_any_gaps(recording: &Recording<'_>, program: impl Fn(Jvm) -> Jvm) -> Self {
        let jvm = program(recording.jvm().after(QUICK).after(["-Xverify:all"]));
        let outcome = run(jvm.command().env("FOOTPRINT_TOKEN", TOKEN)).success();
        assert!(!outcome.stderr.contains("firsthand:"), "{outcome}");
        let file = files::with_extension(recording.data(), "fhrun").remove(0);
        Self { run: Run::read(&std::fs::read(&file).unwrap()).unwrap(), file }
    }

    fn footprints(&self) -> &Footprints {
        self.run.footprints.as_ref().unwrap()
    }

    /// As `firsthand affected` would see them now.
    fn inputs_now(&self) -> Inputs {
        Inputs::of(&RunFolder::at(self.file.parent().unwrap()).project(None).unwrap())
    }

    #[track_caller]
    fn scope_of(&self, test: &str) -> ScopeId {
        let found = self.run.scopes.iter().find(|(scope, _)| scope.method == test);
        found.unwrap_or_else(|| panic!("{test} did not run")).0.id
    }

    #[track_caller]
    fn dependencies(&self, test: &str) -> Vec<&Dependency> {
        self.footprints().of(self.scope_of(test)).collect()
    }

    #[track_caller]
    fn inputs(&self, test: &str) -> Vec<&Input> {
        let inputs = self.dependencies(test).into_iter().filter_map(|dependency| match dependency {
            Dependency::Input(input) => Some(input),
            _ => None,
        });
        inputs.collect()
    }

    #[track_caller]
    fn shown(&self, test: &str) -> BTreeSet<String> {
        self.dependencies(test).into_iter().map(shown).collect()
    }

    #[track_caller]
    fn assert_uses(&self, test: &str, expected: &[&str]) {
        let actual = self.shown(test);
        let missing: Vec<_> = expected.iter().filter(|dependency| !actual.contains(**dependency)).collect();
        assert!(missing.is_empty(), "{test} lacks {missing:?} among {actual:#?}");
    }
}

fn shown(dependency: &Dependency) -> String {
    match dependency {
        Dependency::TestMethod(method) => format!("TestMethod {}.{}", &*method.class, method.name),
        Dependency::Class(class) => format!("Class {}", &**class),
        Dependency::Reflected(class) => format!("Reflected {}", &**class),
        Dependency::Context(ScopeId(scope)) => format!("Context {scope}"),
        Dependency::Input(input) => format!("{:?} {}", input.kind, input.target),
        Dependency::Program(name) => format!("Program {name}"),
        Dependency::Socket(address) => format!("Socket {address}"),
        Dependency::Output(output) => format!("Output {:?} {}", output.kind, output.target),
        Dependency::Native(owner) => format!("Native {owner}"),
    }
}
