//! Real attempts, on files and loopback servers that the test has set up for them.

use std::net::{TcpListener, UdpSocket};
use std::time::Duration;

use firsthand_testkit::{Project, files};
use firsthand_worker::{Job, Starter, Status, Supervisor, Test};

const SOURCE: &str = include_str!("fixtures/main/Attempts.java");

#[test]
fn nothing_outside_the_scratch_folder_is_changed_reached_or_started_on_this_jdk() {
    let (built, victim) = (Project::builder().fixture("tests/fixtures").compile(), files::scratch());
    let (tcp, udp) = (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    tcp.set_nonblocking(true).and(udp.set_nonblocking(true)).unwrap();
    files::write(&victim.path().join("old"), "precious");
    let project = firsthand_project::Project {
        root: built.root().to_owned(),
        classes: vec![built.classes()],
        java: Some(built.jdk().tool("java")),
        launch: firsthand_project::Launch {
            jvm_options: vec![
                format!("-Dvictim={}", victim.path().display()),
                format!("-Dtcp={}", tcp.local_addr().unwrap().port()),
                format!("-Dudp={}", udp.local_addr().unwrap().port()),
            ],
            ..Default::default()
        },
        ..Default::default()
    };
    let run = |supervisor: &Supervisor, methods: &[&str]| {
        let test =
            |name: &&str| Test { starter: Starter::Call, class: "Attempts".to_owned(), method: Some(name.to_string()) };
        let job = Job { tests: methods.iter().map(test).collect(), timeout: Duration::from_secs(60), ..Job::default() };
        Vec::from_iter(supervisor.run(&job).unwrap().into_iter().map(|it| it.status))
    };
    let mut guarded = Supervisor::open(&project).unwrap();
    firsthand_guard::install(&mut guarded).unwrap();

    let methods = Vec::from_iter(SOURCE.split("public static void ").skip(1).filter_map(|it| it.split('(').next()));
    assert_eq!(methods.len(), 27);
    for (method, status) in methods.iter().zip(run(&guarded, &methods)) {
        let is_refused = matches!(&status, Status::Failed(it) if it.text.as_ref().is_some_and(|it| it.contains("Firsthand's guard")));
        assert!(if *method == "harmless" { status == Status::Passed } else { is_refused }, "{method}: {status:?}");
    }
    assert_eq!(std::fs::read_dir(victim.path()).unwrap().count(), 1);
    assert_eq!(files::read(&victim.path().join("old")), "precious");
    assert!(tcp.accept().is_err() && udp.recv(&mut [0]).is_err());

    // The same attempts do reach their aims without the guard.
    let passed = run(&Supervisor::open(&project).unwrap(), &["socket", "datagram", "fileDelete"]);
    assert_eq!(passed, [Status::Passed, Status::Passed, Status::Passed]);
    assert!(tcp.accept().is_ok() && udp.recv(&mut [0]).is_ok() && !victim.path().join("old").exists());
}
