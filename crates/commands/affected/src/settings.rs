//! The options, properties and variables of a test JVM, as digests that are the same on every machine.

use std::collections::BTreeMap;
use std::path::Path;
use std::{env, fs};

use firsthand_project::paths::relative;
use firsthand_project::{Project, digest, private_digest};

use crate::libraries;
use crate::request::Filter;

/// By what the user would call each. Any value may be secret, so each has a private digest.
pub type Settings = BTreeMap<String, u64>;

const FILTER: &str = "the build's way to choose and run tests";

/// Properties that start so steer the build tool, or say where it keeps its files.
const BUILD_TOOL_PREFIXES: [&str; 6] =
    ["firsthand.", "maven.", "style.", "surefire.", "failsafe.", "org.gradle.internal."];
const BUILD_TOOL_PROPERTIES: [&str; 9] = [
    "basedir",
    "failIfNoTests",
    "forkCount",
    "it.failIfNoSpecifiedTests",
    "it.test",
    "localRepository",
    "skipITs",
    "skipTests",
    "test",
];

const OPTION_VARIABLES: [&str; 3] = ["JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"];
/// The JVM takes its time zone, locale and encoding from these, in native code that the agent does not see.
const LOCALE_VARIABLES: [&str; 5] = ["TZ", "LANG", "LC_ALL", "LC_CTYPE", "LC_MESSAGES"];
/// And its time zone from here, without `TZ`.
const TIME_ZONE_FILE: &str = "/etc/localtime";

/// Those that the build gives.
pub fn given(project: &Project, filter: &Filter<'_>) -> Settings {
    let mut values = Values::new(project);
    let launch = &project.launch;
    for option in &launch.jvm_options {
        values.add_option(option, project.working_dir.as_ref().unwrap_or(&project.root));
    }
    for (name, value) in launch.properties.iter().filter(|(name, _)| !is_of_build_tool(name)) {
        values.add(property(name), value);
    }
    for (name, value) in &launch.framework {
        values.add(framework_setting(name), value);
    }
    // The JDK counts by its version, and not by its place.
    for (name, value) in launch.env.iter().filter(|(name, _)| *name != "JAVA_HOME") {
        values.add(format!("the variable {name}"), value);
    }
    if let Some(folder) = project.working_dir.as_ref().filter(|folder| **folder != project.root) {
        values.add("the working folder".to_owned(), &relative(folder, &project.root));
    }
    for annotation in &project.handlers {
        values.add("the list of handler annotations".to_owned(), annotation);
    }
    if let Some(description) = &filter.description {
        values.add(FILTER.to_owned(), description);
    }
    values.into_digests()
}

/// Gives the settings that only limit this run, or that it does not know, their `earlier` values.
pub fn keep_standing(settings: &mut Settings, earlier: &Settings, filter: &Filter<'_>) {
    let limiting = filter.limiting_settings.iter().flat_map(|name| [property(name), framework_setting(name)]);
    for name in limiting.chain(filter.description.is_none().then(|| FILTER.to_owned())) {
        settings.remove(&name);
        settings.extend(earlier.get(&name).map(|digest| (name, *digest)));
    }
}

/// Those that the test JVM gets from the process that starts it.
pub fn inherited(project: &Project) -> Settings {
    let mut values = Values::new(project);
    let launch = &project.launch;
    for name in OPTION_VARIABLES.into_iter().chain(LOCALE_VARIABLES) {
        let is_replaced = launch.env.contains_key(name) || launch.unset_env.iter().any(|unset| unset == name);
        let value = env::var_os(name).filter(|_| !is_replaced).unwrap_or_default();
        // A build may hand our own option to its JVMs in this way.
        for word in value.to_string_lossy().split_whitespace().filter(|word| !word.contains("firsthand_agent")) {
            values.add(format!("the variable {name}"), word);
        }
    }
    let is_zone_given = launch.env.contains_key("TZ") || env::var_os("TZ").is_some();
    if let Some(zone) = fs::read(TIME_ZONE_FILE).ok().filter(|_| !is_zone_given) {
        values.add("the time zone of the machine".to_owned(), &digest::hex(digest::of_bytes(&zone)));
    }
    values.into_digests()
}

/// Whether a property only steers the build tool, so that no test depends on it.
pub fn is_of_build_tool(property: &str) -> bool {
    BUILD_TOOL_PROPERTIES.contains(&property) || BUILD_TOOL_PREFIXES.iter().any(|start| property.starts_with(start))
}

fn property(name: &str) -> String {
    format!("the property {name}")
}

fn framework_setting(name: &str) -> String {
    format!("the framework's setting {name}")
}

/// Collects values without the places of this machine in them.
struct Values {
    /// The longest path first.
    places: Vec<Place>,
    by_name: BTreeMap<String, Vec<String>>,
}

struct Place {
    path: String,
    stands_for: String,
}

impl Values {
    fn new(project: &Project) -> Self {
        let place = |path: &Path, name: &str| Place {
            path: path.to_string_lossy().into_owned(),
            stands_for: format!("\0{name}\0"),
        };
        let mut places = vec![place(&project.root, "root")];
        places.extend(env::home_dir().map(|home| place(&home, "home")));
        for library in project.classpath.iter().chain(&project.module_path) {
            if !library.starts_with(&project.root) {
                places.push(place(library, &library.file_name().unwrap_or_default().to_string_lossy()));
            }
        }
        places.retain(|place| place.path.len() > 1);
        places.sort_by_key(|place| std::cmp::Reverse(place.path.len()));
        Self { places, by_name: BTreeMap::new() }
    }

    fn add(&mut self, name: String, value: &str) {
        let portable =
            self.places.iter().fold(value.to_owned(), |text, place| text.replace(&place.path, &place.stands_for));
        self.by_name.entry(name).or_default().push(portable);
    }

    fn add_option(&mut self, option: &str, working_dir: &Path) {
        let (start, value) = option.split_once('=').unwrap_or((option, ""));
        let agent = start.strip_prefix("-javaagent:").map(|jar| working_dir.join(jar));
        if let Some(name) = start.strip_prefix("-D") {
            if !is_of_build_tool(name) {
                self.add(property(name), option);
            }
        } else if let Some(options) = option.strip_prefix('@').and_then(|file| fs::read(working_dir.join(file)).ok()) {
            self.add("a file of JVM options".to_owned(), &String::from_utf8_lossy(&options));
        } else if let Some(jar) = agent.filter(|jar| jar.is_file()) {
            let content = digest::hex(libraries::digest_of_jar(&jar));
            self.add("the JVM option -javaagent".to_owned(), &format!("{content}={value}"));
        } else {
            self.add(name_of_option(start), option);
        }
    }

    fn into_digests(self) -> Settings {
        let digest_of = |values: &[String]| private_digest::of(digest::of_text(&values.join("\0")));
        self.by_name.into_iter().map(|(name, values)| (name, digest_of(&values))).collect()
    }
}

/// It is stored, so it ends before any value.
fn name_of_option(option: &str) -> String {
    if let Some(flag) = option.strip_prefix("-XX:") {
        return format!("the JVM option -XX:{}", flag.trim_start_matches(['+', '-']));
    }
    let name = option.split(|letter: char| !letter.is_ascii_alphabetic() && letter != '-').next().unwrap_or_default();
    match name {
        // Their order matters.
        "-ea" | "-da" | "-enableassertions" | "-disableassertions" => "the JVM option -ea".to_owned(),
        _ if name.starts_with('-') => format!("the JVM option {name}"),
        _ => "a JVM option".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn settings(root: &str, repository: &str, options: &[&str]) -> Settings {
        let mut project = Project { root: root.into(), ..Project::default() };
        project.classpath.push(format!("{repository}/lib.jar").into());
        let filled_in = options.iter().map(|option| option.replace("ROOT", root).replace("REPOSITORY", repository));
        project.launch.jvm_options = filled_in.collect();
        given(&project, &Filter::default())
    }

    #[test]
    fn the_places_of_checkout_and_libraries_do_not_count_but_other_paths_do() {
        let options = ["-Dconfig=ROOT/a.yml", "-Xbootclasspath/a:REPOSITORY/lib.jar", "-Dmaven.repo.local=REPOSITORY"];
        assert_eq!(settings("/one", "/m2", &options), settings("/ci/two", "/cache/m2", &options));
        assert_ne!(
            settings("/one", "/m2", &["-Dconfig=ROOT/a.yml"]),
            settings("/one", "/m2", &["-Dconfig=ROOT/b.yml"])
        );
        assert_ne!(settings("/one", "/m2", &["-Dconfig=/etc/a"]), settings("/one", "/m2", &["-Dconfig=/etc/b"]));
    }

    #[test]
    fn a_file_of_options_counts_by_its_content() {
        let root = tempfile::tempdir().unwrap();
        let with_content = |content: &str| {
            fs::write(root.path().join("options"), content).unwrap();
            settings(&root.path().to_string_lossy(), "/m2", &["@options"])
        };
        assert_ne!(with_content("-Dregion=north"), with_content("-Dregion=south"));
    }

    #[test]
    fn the_name_of_a_setting_holds_no_part_of_its_value() {
        let options = ["-Dtoken=hunter", "-Xmx64m", "-XX:OnError=hunter", "-agentlib:hunter", "hunter", "-XX:+UseG1GC"];
        let names: Vec<_> = settings("/one", "/m2", &options).into_keys().collect();
        let of_options =
            ["-XX:OnError", "-XX:UseG1GC", "-Xmx", "-agentlib"].map(|name| format!("the JVM option {name}"));
        assert_eq!(names, [&["a JVM option".to_owned()], &of_options[..], &["the property token".to_owned()]].concat());
    }
}
