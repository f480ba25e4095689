//! Examples, completions and progress bars.

use std::process::Command;

use firsthand_testkit::{cli, files, run};

fn printed(arguments: &[&str]) -> String {
    run(Command::new(cli()).args(arguments)).success().stdout
}

#[test]
fn each_command_shows_examples_of_itself() {
    assert!(printed(&["--help"]).contains("Examples:\n  firsthand "));
    for command in [
        "prepare",
        "report",
        "check",
        "baseline",
        "why",
        "states",
        "generate",
        "compare",
        "bench",
        "runtool",
        "completions",
        "schema",
    ] {
        assert!(printed(&[command, "--help"]).contains(&format!("Examples:\n  firsthand {command} ")), "{command}");
    }
}

#[test]
#[cfg(unix)]
fn bash_completes_commands_and_options() {
    let script = files::scratch();
    let script = script.path().join("firsthand.bash");
    files::write(&script, printed(&["completions", "bash"]));
    let complete = r#". "$0"; COMP_WORDS=(firsthand "$@"); COMP_CWORD=$#
                      _firsthand firsthand "${COMP_WORDS[$#]}" "${COMP_WORDS[$#-1]}"; echo "${COMPREPLY[*]}""#;
    let completed =
        |words: &[&str]| run(Command::new("bash").args(["-c", complete]).arg(&script).args(words)).success().stdout;
    assert_eq!([completed(&["wh"]), completed(&["report", "--sar"])], ["why\n", "--sarif\n"]);
    assert!(["zsh", "fish", "powershell"].iter().all(|shell| printed(&["completions", shell]).contains("sarif")));
}

/// A named pipe that no one reads keeps the command waiting for as long as the test likes.
#[test]
#[cfg(target_os = "linux")]
fn a_wait_shows_progress_on_a_terminal_and_nowhere_else() {
    use std::io::Read;
    use std::process::Stdio;

    let checkout = crate::support::Checkout::new();
    run(Command::new("mkfifo").arg(checkout.path("pipe"))).success();
    let line = r#""$FIRSTHAND" report --data target/data --csv pipe"#;
    let start = |program: &str, arguments: &[&str]| {
        let mut command = Command::new(program);
        command
            .current_dir(checkout.path(""))
            .args(arguments)
            .env("FIRSTHAND", cli())
            .env("TERM", "xterm")
            .env_remove("NO_COLOR");
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    };

    let mut on_terminal = start("timeout", &["60", "script", "--quiet", "--return", "--command", line, "/dev/null"]);
    let mut screen = on_terminal.stdout.take().unwrap();
    let mut shown = Vec::new();
    while !shown.ends_with(b"Writing") {
        assert_eq!((&mut screen).take(1).read_to_end(&mut shown).unwrap(), 1, "{}", String::from_utf8_lossy(&shown));
    }
    assert!(files::read(&checkout.path("pipe")).starts_with("path,"));
    screen.read_to_end(&mut shown).unwrap();
    assert!(on_terminal.wait().unwrap().success());

    let piped = start("sh", &["-c", line]);
    std::thread::sleep(std::time::Duration::from_secs(1));
    files::read(&checkout.path("pipe"));
    assert_eq!(String::from_utf8_lossy(&piped.wait_with_output().unwrap().stderr), "");
}
