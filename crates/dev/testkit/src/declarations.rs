//! The Java declarations that Maven and Gradle demand for each goal and parameter, made from their one table.

use std::fmt::Write;
use std::path::Path;

use crate::files;

const TABLE: &str = include_str!("../../../commands/plugin/parameters.txt");
/// The scopes of the parameters that Gradle's block and every Maven goal have.
const BLOCK_SCOPES: [&str; 5] = ["build", "select", "extent", "output", "rule"];
const MAP: &str = "java.util.Map<String, Object>";

/// A goal or a parameter.
#[derive(Debug)]
pub struct Row {
    pub name: &'static str,
    pub kind: &'static str,
    pub scopes: Vec<&'static str>,
    /// The option of the command line, without its dashes.
    pub command_option: &'static str,
    /// The option of a Gradle task, likewise.
    pub task_option: &'static str,
    pub description: &'static str,
}

/// Writes a class for each goal into a source root.
pub fn write_for_maven(root: &Path) {
    write_shared(root);
    for goal in goals() {
        let phase = goal.scopes.first().map_or("NONE".to_owned(), |phase| phase.to_uppercase().replace('-', "_"));
        let mut source = format!("import org.apache.maven.plugins.annotations.*;\n{}", goal.javadoc());
        source +=
            &format!("@Mojo(name = \"{}\", defaultPhase = LifecyclePhase.{phase}, threadSafe = true)\n", goal.name);
        let class = format!("{}Mojo", capitalized(goal.name));
        source += &open_class("final", &class, "FirsthandMojo");
        let has = |row: &Row| row.is_in_every_maven_goal() || row.scopes.contains(&goal.name);
        for row in parameters().filter(has) {
            let property = if row.kind == "rules" { String::new() } else { format!("firsthand.{}", row.name) };
            let javadoc = row.javadoc();
            let kind = row.maven_type();
            let name = row.name;
            let _ = writeln!(source, "{javadoc}@Parameter(property = \"{property}\")\n{kind} {name};");
        }
        write(root, "maven", &class, &(source + "}"));
    }
}

/// Writes the parameters of the block, and a class for each task, into a source root.
pub fn write_for_gradle(root: &Path) {
    write_shared(root);
    let mut block = "import org.gradle.api.file.*;\nimport org.gradle.api.provider.*;\n".to_owned();
    block += "/** The parameters of the {@code firsthand} block. */\n";
    block += &open_class("abstract", "BlockParameters", "Object");
    let mut statements = String::new();
    for row in parameters().filter(Row::is_in_block) {
        let property = capitalized(row.name);
        let _ = writeln!(block, "{}public abstract {} get{property}();", row.javadoc(), row.block_type());
        let _ = writeln!(statements, "values.put(\"{}\", get{property}());", row.name);
    }
    write(root, "gradle", "BlockParameters", &close_class(&block, &format!("{MAP} parameters()"), MAP, &statements));

    let mut statements = String::new();
    for goal in tasks() {
        let class = format!("{}Task", capitalized(goal.name));
        write(root, "gradle", &class, &task(&goal, &class));
        let _ = writeln!(statements, "values.put(\"{}\", {class}.class);", goal.name);
    }
    let types = "java.util.Map<String, Class<? extends FirsthandTask>>";
    let source = close_class("final class TaskTypes {\n", &format!("static {types} byGoal()"), types, &statements);
    write(root, "gradle", "TaskTypes", &source);
}

fn task(goal: &Row, class: &str) -> String {
    let mut source = format!("import org.gradle.api.provider.*;\nimport org.gradle.api.tasks.*;\n{}", goal.javadoc());
    source += "@UntrackedTask(because = \"what it prints is its result\")\n";
    source += &open_class("abstract", class, "FirsthandTask");
    let _ = writeln!(source, "{{ setDescription(\"{}\"); }}", goal.description);
    let mut statements = String::new();
    for row in parameters().filter(|row| row.scopes.contains(&goal.name)) {
        // Every task has a name and a timeout of its own.
        let suffix = if ["name", "timeout"].contains(&row.name) { "Option" } else { "" };
        let property = capitalized(row.name) + suffix;
        let option = format!("option = \"{}\", description = \"{}\"", row.task_option, row.description);
        let _ = writeln!(source, "{}@Internal\n@org.gradle.api.tasks.options.Option({option})", row.javadoc());
        let _ = writeln!(source, "public abstract {} get{property}();", row.option_type());
        let _ = writeln!(statements, "values.put(\"{}\", get{property}());", row.name);
    }
    close_class(&source, &format!("{MAP} parameters()"), MAP, &statements)
}

/// Also removes what an earlier table has left.
fn write_shared(root: &Path) {
    files::remove_folder(root);
    let rules = parameters().filter(|row| row.scopes.contains(&"rule"));
    let names: Vec<_> = rules.map(|row| format!("\"{}\"", row.name)).collect();
    let source = format!(
        "final class Parameters {{\nstatic final java.util.List<String> RULES = java.util.Arrays.asList({});\n}}",
        names.join(", ")
    );
    write(root, "launcher", "Parameters", &source);
}

fn rows() -> impl Iterator<Item = Row> {
    TABLE.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).map(|line| {
        let cells: Vec<_> = line.split('|').map(str::trim).collect();
        let [name, kind, scopes, options, description] = cells[..] else { panic!("`{line}` needs five cells") };
        let (command_option, task_option) = options.split_once(' ').unwrap_or((options, options));
        Row { name, kind, scopes: scopes.split_whitespace().collect(), command_option, task_option, description }
    })
}

pub fn goals() -> impl Iterator<Item = Row> {
    rows().filter(|row| row.kind == "goal")
}

/// The goals that are also tasks in Gradle.
pub fn tasks() -> impl Iterator<Item = Row> {
    goals().filter(|goal| goal.name != "record")
}

pub fn parameters() -> impl Iterator<Item = Row> {
    rows().filter(|row| row.kind != "goal")
}

impl Row {
    pub fn is_in_every_maven_goal(&self) -> bool {
        self.is_in_block() && self.name != "sourceSets"
    }

    /// Whether Gradle's `firsthand` block has it.
    pub fn is_in_block(&self) -> bool {
        self.scopes.iter().any(|scope| BLOCK_SCOPES.contains(scope))
    }

    fn javadoc(&self) -> String {
        format!("/** {} */\n", self.description.replace("*/", "*&#47;"))
    }

    fn maven_type(&self) -> &'static str {
        match self.kind {
            "flag" => "Boolean",
            "file" | "folder" => "java.io.File",
            "list" => "java.util.List<String>",
            "files" => "java.util.List<java.io.File>",
            "rules" => "org.codehaus.plexus.configuration.PlexusConfiguration",
            _ => "String",
        }
    }

    fn block_type(&self) -> &'static str {
        match self.kind {
            "number" => "Property<Integer>",
            "bound" => "Property<Object>",
            "file" => "RegularFileProperty",
            "folder" => "DirectoryProperty",
            "files" => "ConfigurableFileCollection",
            "rules" => "ListProperty<Rule>",
            _ => self.option_type(),
        }
    }

    fn option_type(&self) -> &'static str {
        match self.kind {
            "flag" => "Property<Boolean>",
            "list" | "lists" | "files" => "ListProperty<String>",
            _ => "Property<String>",
        }
    }
}

fn open_class(modifier: &str, name: &str, parent: &str) -> String {
    format!(
        "@SuppressWarnings(\"all\")\npublic {modifier} class {name} extends {parent} {{\n\
         /** Called by the build tool. */\npublic {name}() {{}}\n"
    )
}

/// With a method whose statements fill the map `values`.
fn close_class(start: &str, method: &str, map: &str, statements: &str) -> String {
    format!("{start}{method} {{\n{map} values = new java.util.LinkedHashMap<>();\n{statements}return values;\n}}\n}}")
}

pub fn capitalized(name: &str) -> String {
    name[..1].to_uppercase() + &name[1..]
}

fn write(root: &Path, package: &str, class: &str, source: &str) {
    let file = root.join(format!("dev/firsthand/{package}/{class}.java"));
    files::write(&file, format!("// Made from parameters.txt.\npackage dev.firsthand.{package};\n{source}\n"));
}
