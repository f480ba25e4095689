//! Real attempts, on files and loopback servers that the test has set up for them.

use std::net::TcpListener;
use std::sync::Arc;
use std::time::Duration;

use firsthand_testkit::hostile::Victim;
use firsthand_testkit::{Project, files};
use firsthand_worker::{
    Access, AccessKind, Code, Ending, Footprint, Job, Permit, Starter, Status, Supervisor, Test, Worker, WorkerSpec,
};
use serde_json::{Value, json};

const TIME: Duration = Duration::from_secs(60);

fn supervisor_for(built: &Project) -> Supervisor {
    let project = firsthand_project::Project {
        root: built.root().to_owned(),
        classes: vec![built.classes()],
        java: Some(built.jdk().tool("java")),
        ..Default::default()
    };
    Supervisor::open(&project).unwrap()
}

fn compile(victim: &Victim) -> Project {
    Project::builder().main("Attempts.java", &victim.source()).compile()
}

fn call(method: &str) -> Test {
    Test { starter: Starter::Call, class: "Attempts".into(), method: Some(method.to_owned()) }
}

fn runner_for(built: &Project) -> Worker {
    supervisor_for(built).worker(WorkerSpec {
        service: "dev.firsthand.worker.Runner",
        setup: Arc::new(json!({ "seed": 0 })),
        code: Code::ProjectTests,
        ..WorkerSpec::default()
    })
}

fn request(method: &str) -> Value {
    json!({ "test": call(method).selector(), "millis": TIME.as_millis() })
}

fn run(built: &Project, code: Code, methods: &[&str]) -> Vec<Status> {
    let job = Job { tests: methods.iter().map(|name| call(name)).collect(), code, timeout: TIME, ..Job::default() };
    supervisor_for(built).run(&job).unwrap().into_iter().map(|result| result.status).collect()
}

#[test]
fn made_up_calls_change_reach_and_start_nothing_outside_the_scratch_copy_on_this_jdk() {
    let victim = Victim::set_up();
    let built = compile(&victim);
    for (method, status) in Victim::attempts().iter().zip(run(&built, Code::MadeUp, &Victim::attempts())) {
        assert!(matches!(status, Status::Refused(_)), "{method}: {status:?}");
    }
    assert_eq!(run(&built, Code::MadeUp, &["harmless"]), [Status::Passed]);
    victim.assert_untouched();
}

#[test]
fn changed_code_may_do_nothing_outside_that_its_tests_were_not_seen_to_do_on_this_jdk() {
    let victim = Victim::set_up();
    let built = compile(&victim);
    let mut worker = runner_for(&built);
    for method in Victim::attempts().into_iter().chain(["harmless"]) {
        let ending = worker.ask::<Value>(&request(method), TIME).unwrap();
        // A port that the system chooses is nobody else's.
        let is_allowed = ["harmless", "listen"].contains(&method);
        assert_eq!(matches!(ending, Ending::Refused(..)), !is_allowed, "{method}: {ending:?}");
    }
    drop(worker);
    victim.assert_untouched();
}

#[test]
fn unchanged_tests_reach_what_they_reach_in_the_build_on_this_jdk() {
    let victim = Victim::set_up();
    let methods = ["socket", "datagram", "zip", "process", "fileDelete"];
    assert_eq!(run(&compile(&victim), Code::ProjectTests, &methods), vec![Status::Passed; 5]);
    assert_eq!(victim.servers_reached(), 2);
    assert_eq!(files::walk(victim.folder()), ["new", "old.zip"].map(|name| victim.folder().join(name)));
}

#[test]
fn a_port_that_varies_stands_for_no_port_that_a_developer_may_have_chosen() {
    let low = (20_000..30_000).find_map(|port| TcpListener::bind(("127.0.0.1", port)).ok()).unwrap();
    let high = (40_000..50_000).find_map(|port| TcpListener::bind(("127.0.0.1", port)).ok()).unwrap();
    let method = |name: &str, server: &TcpListener| {
        let port = server.local_addr().unwrap().port();
        format!(
            "public static void {name}() throws Exception {{ new java.net.Socket(\"127.0.0.1\", {port}).close(); }}"
        )
    };
    let source = format!("public class Attempts {{ {} {} }}", method("low", &low), method("high", &high));
    let built = Project::builder().main("Attempts.java", &source).compile();
    let mut worker = runner_for(&built);
    let any_port = Footprint::from_iter([Access::new(AccessKind::Connect, "localhost:#")]);
    let mut is_refused = |method: &str| {
        let reply = worker.ask_with::<Value, Value>(&request(method), TIME, Permit::Only(&any_port), &mut drop);
        matches!(reply.unwrap().ending, Ending::Refused(..))
    };
    assert_eq!([is_refused("high"), is_refused("low")], [false, true]);
}
