//! Programs, sockets and native code, which keep a test from being judged.

use std::net::TcpListener;

use firsthand_rundata::{Dependency, ScopeKind};
use firsthand_testkit::{Jdk, Project, maven};

use super::{Recorded, SHARED, shown};
use crate::support::{fixture, java_at_least};

/// The port or the file name of each socket.
fn sockets(recorded: &Recorded, test: &str) -> Vec<String> {
    let sockets = recorded.dependencies(test).into_iter().filter_map(|dependency| match dependency {
        Dependency::Socket(address) => address.rsplit([':', '/']).next().map(str::to_owned),
        _ => None,
    });
    sockets.collect()
}

#[test]
fn a_program_is_recorded_by_its_name() {
    SHARED.recorded.assert_uses("startsProgram", &["Program java"]);
}

#[test]
fn a_foreign_socket_counts_for_the_test_that_connects_and_for_each_that_talks() {
    let connecting = ["connects", "connectsChannel", "connectsLater"];
    for test in connecting.into_iter().chain(["talks", "talksByChannel", "talksByAdaptor", "talksLater"]) {
        assert_eq!(sockets(&SHARED.recorded, test), [SHARED.tcp_port.to_string()], "{test}");
    }
    for test in ["sendsPacket", "sendsByChannel"] {
        assert_eq!(sockets(&SHARED.recorded, test), [SHARED.udp_port.to_string()], "{test}");
    }
    let expected = SHARED.unix_path.file_name().and_then(|name| name.to_str()).filter(|_| java_at_least(16));
    assert_eq!(sockets(&SHARED.recorded, "connectsByPath"), Vec::from_iter(expected));
}

#[test]
fn a_port_is_the_jvms_own_only_while_it_listens_there() {
    assert_eq!(sockets(&SHARED.recorded, "staysInItsJvm"), [""; 0]);
    assert_eq!(sockets(&SHARED.recorded, "reachesItselfByAnotherAddress"), [""; 0]);
    assert_eq!(sockets(&SHARED.recorded, "usesAPortThatItGaveUp").len(), 1);
}

#[test]
fn what_a_shutdown_hook_talks_to_counts_for_no_scope() {
    let Recorded { run, .. } = &SHARED.recorded;
    let others = run.scopes.iter().filter(|(scope, _)| scope.kind != ScopeKind::Test);
    let used = Vec::from_iter(others.flat_map(|(scope, _)| SHARED.recorded.footprints().of(scope.id)).map(shown));
    assert!(used.iter().any(|used| used.contains("lambda$saysGoodbyeAtTheEnd")), "{used:#?}");
    assert!(!used.iter().any(|used| used.starts_with("Socket")), "{used:#?}");
}

#[test]
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
fn sockets_of_nettys_native_transport_count_too() {
    let libraries = maven::resolve(&["io.netty:netty-transport-native-epoll:4.2.10.Final:linux-x86_64"]);
    let project = fixture("netty").libraries(libraries).libraries(maven::junit4()).compile();
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = server.local_addr().unwrap().port().to_string();
    let recorded =
        Recorded::of(&project.prepare(), |jvm| jvm.after([format!("-Dtcp={port}")]).junit4(&["tests.NettyTest"]));
    let actual = ["connects", "talks", "usesItsOwnServer"].map(|test| sockets(&recorded, test));
    assert_eq!(actual, [vec![port.clone()], vec![port], vec![]]);
}

#[test]
fn a_function_that_the_jdks_linker_finds_counts_for_each_test_from_then_on() {
    let test = "import java.lang.foreign.*; import org.junit.*;
    @FixMethodOrder(org.junit.runners.MethodSorters.NAME_ASCENDING) public class T {
        @Test public void before() {}
        @Test public void links() { Linker.nativeLinker().downcallHandle(FunctionDescriptor.ofVoid()); }
        @Test public void thereafter() {}
    }";
    let project = Project::builder().jdk(Jdk::version(25)).libraries(maven::junit4());
    let project = project.main("A.java", "class A {}").test("T.java", test).compile();
    let recorded = Recorded::of(&project.prepare(), |jvm| jvm.junit4(&["T"]));
    let is_native = |test| recorded.shown(test).contains("Native the project");
    assert_eq!(["before", "links", "thereafter"].map(is_native), [false, true, true]);
}

#[test]
fn what_mockito_and_jacoco_do_to_attach_and_to_save_is_left_out() {
    let project = &*crate::mocks::MOCKITO;
    let jacoco = [firsthand_testkit::jacoco::agent_option(&project.root().join("footprint.exec"))];
    let recorded = Recorded::of(&project.prepare(), |jvm| jvm.before(&jacoco).junit4(&["tests.MockitoTest"]));
    let now = recorded.inputs_now();
    for dependency in &recorded.footprints().dependencies {
        match dependency {
            Dependency::Program(_) | Dependency::Socket(_) | Dependency::Native(_) => panic!("{dependency:?}"),
            Dependency::Input(input) => assert!(now.is_unchanged(input), "{input:?}"),
            _ => {}
        }
    }
}
