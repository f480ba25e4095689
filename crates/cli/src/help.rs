//! What the command says about itself: examples and shell completions.

use crate::output;
use firsthand_worker::Result;

/// By subcommand; the first are those of `firsthand --help`.
const EXAMPLES: &[(&str, &[&str])] = &[
    (
        "firsthand",
        &[
            "firsthand prepare --data build/firsthand --classes build/classes --test-classes build/test-classes",
            "firsthand report --data build/firsthand --html build/firsthand",
            "firsthand why Cart.add --data build/firsthand",
        ],
    ),
    (
        "prepare",
        &[
            "firsthand prepare --data build/firsthand --classes build/classes --test-classes build/test-classes --sources src",
        ],
    ),
    (
        "report",
        &[
            "firsthand report --data target/firsthand --html target/firsthand",
            "firsthand report --data target/firsthand --changed-since origin/main --markdown comment.md",
            "firsthand report --data api/target/firsthand --data app/target/firsthand --sarif firsthand.sarif",
            "firsthand report --jacoco target/jacoco.exec --classes target/classes --sources src/main/java",
        ],
    ),
    (
        "check",
        &[
            "firsthand check --data target/firsthand --min-direct-api-coverage 70%",
            "firsthand check --data target/firsthand --baseline firsthand-baseline.txt --markdown comment.md",
            "firsthand check --data target/firsthand --rule element=CLASS,counter=LINE,minimum=80%",
        ],
    ),
    ("baseline", &["firsthand baseline --data target/firsthand", "firsthand baseline --data target/firsthand --prune"]),
    (
        "why",
        &[
            "firsthand why shop.Cart.add --data target/firsthand",
            "firsthand why Cart.java:18 --data target/firsthand",
            "firsthand why CartTest.addsAnItem --data target/firsthand --json -",
        ],
    ),
    (
        "suggest",
        &[
            "firsthand suggest --data target/firsthand --out new-tests",
            "firsthand suggest --data target/firsthand --class shop.GiftCard --apply",
        ],
    ),
    (
        "mutate",
        &[
            "firsthand mutate --data target/firsthand --html target/firsthand",
            "firsthand mutate --data target/firsthand --changed-since origin/main --min-mutation-score 80%",
            "firsthand mutate --data target/firsthand --shard 2/4 --history verdicts",
            "firsthand mutate --data target/firsthand --merge --history verdicts --stryker mutation.json",
        ],
    ),
    (
        "states",
        &[
            "firsthand states --data target/firsthand --class shop.Cart --html target/firsthand",
            "firsthand states --data target/firsthand --class *.LruCache --observers isEmpty,isFull --out machines",
            "firsthand states --data target/firsthand --class shop.Order --fields status --apply",
        ],
    ),
    (
        "generate",
        &[
            "firsthand generate --data target/firsthand --budget 10s",
            "firsthand generate --data target/firsthand --class shop.Cart --invariants shop.CartRules --apply",
            "firsthand generate --data target/firsthand --class shop.* --seed 7 --steps 100000 --out new-tests",
        ],
    ),
    (
        "compare",
        &[
            "firsthand compare --data target/firsthand --suite manual=src/test/java --suite new=new-tests --html compare.html",
            "firsthand compare --data target/firsthand --suite manual=target/test-classes --suite new=new-tests --keep new",
        ],
    ),
    (
        "bench",
        &[
            "firsthand bench --data target/firsthand --config contest.ini --html contest.html",
            "firsthand bench --data target/firsthand --config contest.ini --out contest --shard 2/4",
            "firsthand bench --data target/firsthand --config contest.ini --out contest --merge --csv runs.csv",
        ],
    ),
    ("runtool", &["firsthand runtool --classpath junit.jar --classpath hamcrest-core.jar"]),
    (
        "completions",
        &[
            "firsthand completions bash > ~/.local/share/bash-completion/completions/firsthand",
            "firsthand completions zsh > ~/.zfunc/_firsthand",
            "firsthand completions fish > ~/.config/fish/completions/firsthand.fish",
        ],
    ),
    ("schema", &["firsthand schema report > report.schema.json"]),
];

#[derive(Debug, clap::Args)]
pub struct Completions {
    shell: clap_complete::Shell,
}

pub fn with_examples(command: clap::Command) -> clap::Command {
    let header = *command.get_styles().get_header();
    let command = match EXAMPLES.iter().find(|(name, _)| *name == command.get_name()) {
        Some((_, lines)) => command.after_help(format!("{header}Examples:{header:#}\n  {}", lines.join("\n  "))),
        None => command,
    };
    command.mut_subcommands(with_examples)
}

pub fn completions(options: &Completions, mut command: clap::Command) -> Result<()> {
    // The generator panics on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(options.shell, &mut command, "firsthand", &mut script);
    output::write("-".as_ref(), |out| out.write_all(&script))
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::EXAMPLES;

    #[test]
    fn every_example_is_a_valid_command_line() {
        for example in EXAMPLES.iter().flat_map(|(_, lines)| *lines) {
            let parsed = crate::Command::try_parse_from(example.split(' ').take_while(|word| *word != ">"));
            assert!(parsed.is_ok(), "{example}: {}", parsed.unwrap_err());
        }
    }
}
