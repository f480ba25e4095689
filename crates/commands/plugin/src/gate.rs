//! Holds a build against its rules, if it is one that they can judge.

use std::fs;
use std::path::PathBuf;

use firsthand_worker::{Error, Result};

use crate::build::Build;
use crate::commands;
use crate::folders::{existing, holds_code};
use crate::protocol::{Module, Reply, Tool};
use crate::report::{self, CHECK_FILE};
use crate::settings::{Settings, is_undefined, option, with_option};
use crate::suite::Suite;

const BASELINE: &str = "firsthand-baseline.txt";

pub fn has_rules(build: &Build<'_>) -> bool {
    build.with_settings().any(|module| module.settings.has_coverage_rules())
}

/// Prints the report if it is due, and checks the rules unless this build has done so. A module whose rules are not
/// those of the whole build is held to them on its own classes.
pub fn judge(build: &Build<'_>, suite: &Suite, reply: &mut Reply) {
    let is_shared = build.settings().has_coverage_rules() && build.is_shared(Settings::coverage_rules);
    if is_shared {
        Check { build, suite, alone: None }.enforce(reply);
    }
    report::print_if_due(build, suite, reply);
    let mut has_judged = is_shared;
    for &module in build.members.iter().filter(|module| module.settings.has_coverage_rules()) {
        let is_like_leader = is_shared
            && module.settings.coverage_rules() == build.settings().coverage_rules()
            && module.settings.list("includes") == build.settings().list("includes");
        if !is_like_leader && module.has_code() {
            Check { build, suite, alone: Some(module) }.enforce(reply);
            has_judged = true;
        }
    }
    if !has_judged && has_rules(build) {
        let why = "the modules that have rules have no code; set the rules for the whole build";
        fail(build.settings(), format!("Firsthand: the rules cannot be checked: {why}"), reply);
    }
}

/// The named one, or else the usual one.
pub fn baseline_file(build: &Build<'_>, module: &Module) -> PathBuf {
    let named = module.settings.text("baseline").map(|path| build.placed(module, path));
    named.or_else(|| build.path("baseline")).unwrap_or_else(|| build.home.directory.join(BASELINE))
}

pub fn fail(settings: &Settings, message: String, reply: &mut Reply) {
    if settings.is_off("haltOnFailure") { reply.relay_warning(&message) } else { reply.fail(message) }
}

/// One set of rules.
struct Check<'c> {
    build: &'c Build<'c>,
    suite: &'c Suite,
    /// The module that is held to its own rules, if these are not the build's.
    alone: Option<&'c Module>,
}

impl Check<'_> {
    fn owner(&self) -> &Module {
        self.alone.unwrap_or(self.build.leader)
    }

    fn enforce(&self, reply: &mut Reply) {
        let settings = &self.owner().settings;
        let rules = self.options();
        let identity = [rules.clone(), self.build.selection(self.alone)].concat().join(" ");
        if !reply.memory.checked.insert(format!("{identity} {:?}", settings.flag("haltOnFailure"))) {
            return;
        }
        if self.build.request.is_one_of_several && !self.build.has_code() && self.build.uncounted_code().is_none() {
            return reply.note("no rules to check, as this module has no code");
        }
        if let Err(error) = self.check(rules, reply) {
            report::print_if_due(self.build, self.suite, reply);
            fail(settings, format!("Firsthand: the rules cannot be checked: {error}"), reply);
        }
    }

    fn options(&self) -> Vec<String> {
        let build = self.build;
        let owner = self.owner();
        let mut words = owner.settings.coverage_rules();
        let baseline = baseline_file(build, owner);
        if owner.settings.has("baseline") || build.settings().has("baseline") || baseline.exists() {
            words.extend(option("baseline", baseline));
        }
        words.push(format!("--bundle={}", self.alone.unwrap_or(build.home).name));
        words.extend(self.alone.iter().flat_map(|module| with_option("only-classes", existing(&module.classes))));
        if self.alone.is_some() || build.request.is_one_of_several {
            // Rules that modules inherit need not concern each of them.
            words.push("--allow-unmatched".to_owned());
        }
        words.extend(build.options_of("extent"));
        words
    }

    /// One analysis gives the verdict, the report's files with that verdict in them, and the report if it is due.
    fn check(&self, mut words: Vec<String>, reply: &mut Reply) -> Result<()> {
        let build = self.build;
        let json = self.alone.map_or_else(|| build.folder(), Module::data).path().join(CHECK_FILE);
        let _ = fs::remove_file(&json);
        self.require_usable_rules()?;
        self.suite.require_whole(build)?;
        words.extend(option("json", json));
        let prints_report = self.alone.is_none() && self.suite.is_report_due(reply);
        if self.alone.is_none() {
            words.extend(report::outputs(build, self.suite, "report-json", reply)?);
            words.extend(prints_report.then(|| "--report".to_owned()));
        }

        let mut captured = commands::run_on_data(build, "check", &words, self.alone, reply)?;
        captured.warnings.lines().for_each(|line| reply.relay_warning(line));
        let mut verdict = captured.parts.pop().unwrap_or_default();
        match self.alone {
            Some(module) => verdict = verdict.replacen("Firsthand: ", &format!("Firsthand: in {}, ", module.label), 1),
            None => reply.memory.reported_runs = Some(self.suite.recorded),
        }
        reply.print(&captured.parts.concat());
        if captured.has_passed {
            reply.print(&verdict)
        } else {
            fail(&self.owner().settings, verdict, reply)
        }
        Ok(())
    }

    fn require_usable_rules(&self) -> Result<()> {
        let refuse = |why: String| Err(Error::Input(why));
        for (name, value) in &self.owner().settings.by_name {
            let is_bound = name.starts_with("min") || name.starts_with("max");
            if let Some(text) = value.text().filter(|text| is_bound && is_undefined(text)) {
                return refuse(format!("{name} is {text}, which is not defined"));
            }
        }
        if self.build.request.tool == Tool::Gradle {
            for module in &self.build.members {
                let label = &module.label;
                if baseline_file(self.build, module) != baseline_file(self.build, self.build.leader) {
                    return refuse(format!(
                        "a whole build has one baseline; take out that of {label}, or set wholeBuild to false in it"
                    ));
                } else if module.has_code() && !holds_code(&module.classes) && !module.is_compiled_now {
                    return refuse(format!("{label} is not compiled; run `gradle classes`"));
                }
            }
        }
        Ok(())
    }
}
