//! Which variables count for code that lists them all, and looks for its own where no hook sees it.
//!
//! A library can find a variable only by a name that the project or a library has. If it is not known how the code
//! looks, all count but those of the CI job and the terminal, which differ in every build.

use std::path::Path;

use crate::configuration::Configuration;
use crate::{ClassRoots, Project};

/// What Spring Boot, MicroProfile and Micronaut are configured by, besides their own names.
const OF_FRAMEWORKS: &str = "DATASOURCES_ ENDPOINTS_ INFO_ JPA_ LOGGER_ LOGGING_ MANAGEMENT_ MP_ SERVER_ SMALLRYE_";

/// Whole names, and with a final `_` the starts of names.
const OF_JOBS: [&str; 4] = [
    // Shells, terminals and desktops.
    "_ __CF_ ALACRITTY_ COLORTERM COLUMNS DBUS_ DISPLAY GNOME_ GPG_TTY HOME HOSTNAME INVOCATION_ID ITERM_ \
     JOURNAL_STREAM KITTY_ KONSOLE_ LINES LOGNAME OLDPWD PATH PWD SECURITYSESSIONID SESSIONNAME SESSION_MANAGER SHLVL \
     SSH_ STY SYSTEMD_ TERM TERM_ TMPDIR TMUX TMUX_ USER VSCODE_ WINDOWID WSL_ WT_ XAUTHORITY XDG_ XPC_",
    // Build tools.
    "APP_ICON_ APP_NAME_ CLASSWORLDS_ FIRSTHAND_ JAVA_HOME JAVA_MAIN_CLASS_ MAVEN_",
    // CI services.
    "ACTIONS_ AGENT_ APPVEYOR_ BAMBOO_ BITBUCKET_ BUILDKITE_ CIRCLE_ CI_ CODEBUILD_ DRONE_ GITHUB_ GITLAB_ HUDSON_ \
     IMAGEVERSION JENKINS_ KUBERNETES_ PIPELINE_ RUNNER_ SYSTEM_ TEAMCITY_ TRAVIS_",
    // What several of them say of a job.
    "BRANCH_NAME BUILD_ CHANGE_ EXECUTOR_NUMBER GIT_ JOB_ NODE_LABELS NODE_NAME RUN_ STAGE_NAME WORKSPACE WORKSPACE_",
];

#[derive(Debug)]
pub struct ListedVariables {
    configuration: Configuration,
    /// `FLYWAY_` for `flyway-core-11.jar`.
    of_libraries: Vec<String>,
}

impl ListedVariables {
    pub fn new(roots: Option<&ClassRoots>, of_libraries: Vec<String>) -> Self {
        Self { configuration: roots.map(Configuration::read).unwrap_or_default(), of_libraries }
    }

    /// `start` is that of the variables of the library that lists them, and empty for any other code.
    pub fn counts(&self, variable: &str, start: &str) -> bool {
        let variable = variable.to_uppercase();
        if self.configuration.may_use(&variable) {
            return true;
        }
        let is_of_job = OF_JOBS.iter().any(|names| is_among(&variable, names));
        if start.is_empty() {
            return !is_of_job || self.configuration.is_named_in_code(&variable);
        }
        let is_of_library = self.of_libraries.iter().any(|start| variable.starts_with(start));
        let is_known = variable.starts_with(start) || is_of_library || is_among(&variable, OF_FRAMEWORKS);
        !is_of_job && (is_known || self.configuration.is_named_in_code(&variable))
    }
}

/// The first word in the name of each jar, as the start of a variable.
pub fn starts_of_libraries(project: &Project) -> Vec<String> {
    let start = |jar: &Path| {
        let name = jar.file_name()?.to_str()?.strip_suffix(".jar")?;
        Some(format!("{}_", name.split(['-', '_', '.']).next()?.to_uppercase()))
    };
    project.classpath.iter().chain(&project.module_path).filter_map(|jar| start(jar)).collect()
}

fn is_among(variable: &str, names: &str) -> bool {
    let is_start = |name: &str| name.len() > 1 && name.ends_with('_');
    names.split(' ').any(|name| variable == name || is_start(name) && variable.starts_with(name))
}
