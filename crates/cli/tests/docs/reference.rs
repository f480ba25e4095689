//! Makes the pages in `docs/reference` from the command line's help and the plugins' table of parameters.

use std::env;
use std::path::Path;

use firsthand_testkit::declarations::{self, Row};
use firsthand_testkit::files;

use crate::help::{Entry, Help};

const REWRITE: &str = "FIRSTHAND_REWRITE_DOCS";
const REWRITE_COMMAND: &str = "FIRSTHAND_REWRITE_DOCS=1 cargo test --workspace --test docs";
/// An option that so many commands have, in the same words, is described only once.
const SHARED_BY: usize = 8;

#[test]
fn reference_pages_are_current() {
    let pages = [("cli.md", command_line_page()), ("maven.md", maven_page()), ("gradle.md", gradle_page())];
    let fresh_folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("reference");
    let mut stale = Vec::new();
    for (name, blocks) in pages {
        let page = format!("<!-- Generated. To rewrite it: {REWRITE_COMMAND} -->\n\n{}\n", blocks.join("\n\n"));
        let file = files::workspace().join("docs/reference").join(name);
        if env::var_os(REWRITE).is_some() {
            files::write(&file, &page);
        }
        if !file.exists() || files::read(&file).replace('\r', "") != page {
            files::write(&fresh_folder.join(name), &page);
            stale.push(name);
        }
    }
    assert!(
        stale.is_empty(),
        "{stale:?} in docs/reference are stale; run `{REWRITE_COMMAND}`, or compare them with those in {}",
        fresh_folder.display()
    );
}

struct Command {
    name: String,
    help: Help,
}

/// Each page is a list of headings, paragraphs and tables.
fn command_line_page() -> Vec<String> {
    let commands = commands();
    let shared = shared_options(&commands);
    let overview = commands.iter().map(|command| [link_to_heading(&command.name), prose(&command.help.about)]);
    let mut blocks = vec![
        "# Command line reference".to_owned(),
        "[Other build tools](../cli.md) shows the commands at work, and has the exit codes.".to_owned(),
        table(["Command", "What it does"], overview),
        "## Shared options".to_owned(),
        "Each command says which of these it takes.".to_owned(),
        option_table("Options", &shared),
    ];
    for command in &commands {
        blocks.extend(command_blocks(command, &shared));
    }
    blocks
}

fn commands() -> Vec<Command> {
    let program = Help::of(None);
    let list = program.sections.iter().find(|section| section.heading == "Commands").expect("there are commands");
    let names = list.entries.iter().map(|entry| &entry.term).filter(|name| *name != "help");
    names.map(|name| Command { name: name.clone(), help: Help::of(Some(name)) }).collect()
}

fn shared_options(commands: &[Command]) -> Vec<&Entry> {
    let all: Vec<&Entry> = commands.iter().flat_map(|command| command.help.entries()).collect();
    let mut shared = Vec::new();
    for &option in &all {
        let count = all.iter().filter(|other| **other == option).count();
        if count >= SHARED_BY && !shared.contains(&option) {
            shared.push(option);
        }
    }
    shared
}

fn command_blocks(command: &Command, shared: &[&Entry]) -> Vec<String> {
    let help = &command.help;
    let mut blocks = vec![format!("## {}", command.name), format!("{}.", prose(&help.about)), code(&help.usage)];
    let mut examples = Vec::new();
    for section in &help.sections {
        let own: Vec<&Entry> = section.entries.iter().filter(|entry| !shared.contains(entry)).collect();
        if section.heading == "Examples" {
            examples.extend(own.iter().map(|example| example.term.as_str()));
        } else if !own.is_empty() {
            blocks.push(option_table(&section.heading, &own));
        }
    }
    let taken = help.entries().filter(|entry| shared.contains(entry));
    let names: Vec<String> = taken.map(|option| format!("`{}`", long_name(option))).collect();
    blocks.push(format!("[Shared options](#shared-options): {}.", names.join(", ")));
    if !examples.is_empty() {
        blocks.push(code(&examples.join("\n")));
    }
    blocks
}

fn long_name(option: &Entry) -> &str {
    option.term.split(' ').find(|word| word.starts_with("--")).expect("every option has a long name")
}

fn option_table(heading: &str, options: &[&Entry]) -> String {
    table([heading, "Meaning"], options.iter().map(|option| [format!("`{}`", option.term), prose(&option.description)]))
}

fn maven_page() -> Vec<String> {
    let goals = declarations::goals()
        .map(|goal| [format!("`firsthand:{}`", goal.name), goal.scopes.join(" "), prose(goal.description)]);
    let mut blocks = vec![
        "# Maven reference".to_owned(),
        "The goals and parameters of `dev.firsthand:firsthand-maven-plugin`. [Maven](../maven.md) says how it takes \
         part in a build."
            .to_owned(),
        table(["Goal", "Default phase", "What it does"], goals),
        "## Parameters of every goal".to_owned(),
        "Put a parameter into the plugin's `<configuration>`, or give it as `-Dfirsthand.NAME`. There, a list has \
         commas, and `;` separates the lists of a list of lists. `rules` is no property."
            .to_owned(),
        settings_table("Parameter", declarations::parameters().filter(Row::is_in_every_maven_goal)),
    ];
    for goal in declarations::goals() {
        let mut rows = Vec::new();
        for parameter in parameters_of(&goal) {
            let meaning = meaning_with_default(&goal, &parameter);
            rows.push([format!("`{}`", parameter.name), type_of(&parameter), meaning, command_option(&parameter)]);
        }
        if !rows.is_empty() {
            blocks.push(format!("## {}", goal.name));
            blocks.push(table(["Parameter", "Type", "Meaning", "Command line"], rows));
        }
    }
    blocks
}

fn gradle_page() -> Vec<String> {
    let tasks = declarations::tasks().map(|task| [format!("`{}`", task_name(&task)), prose(task.description)]);
    let mut blocks = vec![
        "# Gradle reference".to_owned(),
        "The tasks and settings of the plugin `dev.firsthand`. [Gradle](../gradle.md) says how it takes part in a build."
            .to_owned(),
        table(["Task", "What it does"], tasks),
        "## Settings".to_owned(),
        "Each is a lazy property of the `firsthand` block. Except for `rules` and `testFixtures`, they can also be given \
         as `-Pfirsthand.NAME`, as `-Dfirsthand.NAME` or in `gradle.properties`, lists with commas. So can the options of \
         the tasks below. A value in the script wins, but `-Pfirsthand.skip` always turns Firsthand off."
            .to_owned(),
        settings_table("Setting", declarations::parameters().filter(Row::is_in_block)),
    ];
    for task in declarations::tasks() {
        let mut rows = Vec::new();
        for parameter in parameters_of(&task) {
            let option = format!("`--{}`", parameter.task_option);
            let meaning = meaning_with_default(&task, &parameter);
            rows.push([option, format!("`firsthand.{}`", parameter.name), type_of(&parameter), meaning]);
        }
        if !rows.is_empty() {
            blocks.push(format!("## {}", task_name(&task)));
            blocks.push(table(["Option", "Property", "Type", "Meaning"], rows));
        }
    }
    blocks
}

fn task_name(goal: &Row) -> String {
    format!("firsthand{}", declarations::capitalized(goal.name))
}

fn parameters_of(goal: &Row) -> impl Iterator<Item = Row> {
    declarations::parameters().filter(|parameter| parameter.scopes.contains(&goal.name))
}

fn settings_table(heading: &str, parameters: impl Iterator<Item = Row>) -> String {
    let rows = parameters.map(|parameter| {
        [format!("`{}`", parameter.name), type_of(&parameter), prose(parameter.description), command_option(&parameter)]
    });
    table([heading, "Type", "Meaning", "Command line"], rows)
}

/// The plugins set no defaults of their own for a goal's parameters, so those of the command hold.
fn meaning_with_default(goal: &Row, parameter: &Row) -> String {
    let help = Help::of(Some(goal.name));
    match help.default_of(parameter.command_option) {
        Some(default) if !parameter.description.contains("default") => {
            prose(&format!("{} Default: {default}.", parameter.description))
        }
        _ => prose(parameter.description),
    }
}

fn command_option(parameter: &Row) -> String {
    match parameter.command_option {
        "" => String::new(),
        // `why` takes the name as its argument.
        "name" => "`NAME`".to_owned(),
        option => format!("`--{option}`"),
    }
}

fn type_of(parameter: &Row) -> String {
    let words = match parameter.kind {
        "flag" => "true or false",
        "bound" => "number or text",
        "lists" => "list of lists",
        "files" => "list of paths",
        other => other,
    };
    words.to_owned()
}

fn table<const N: usize>(headings: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> String {
    let mut lines = vec![format!("| {} |", headings.join(" | ")), format!("|{}", "---|".repeat(N))];
    lines.extend(rows.into_iter().map(|cells| format!("| {} |", cells.join(" | "))));
    lines.join("\n")
}

fn code(lines: &str) -> String {
    format!("```sh\n{lines}\n```")
}

fn link_to_heading(heading: &str) -> String {
    format!("[`{heading}`](#{heading})")
}

/// Escapes what Markdown would take for markup, outside the text's own code spans.
fn prose(text: &str) -> String {
    let mut escaped = String::new();
    let mut in_code = false;
    for character in text.chars() {
        if character == '`' {
            in_code = !in_code;
        } else if character == '|' || !in_code && "*<$_".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}
