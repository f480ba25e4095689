//! `firsthand affected`: lists the test classes that have to run, and changes nothing.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use firsthand_project::Modules;
use firsthand_project::paths::{absolute, shown};
use firsthand_project::suite::Mode;
use firsthand_report::{count, printable};
use firsthand_worker::{Error, Result};

use crate::earlier;
use crate::history::SavedRun;
use crate::plan::{Plan, plan_as_recorded};
use crate::request::{Filter, Request};
use crate::unstarted::{described_runs, is_compiled};

#[derive(Debug, clap::Args)]
#[group(id = "affected")]
pub struct Options {
    /// A folder that tests recorded into (repeatable, for modules)
    #[arg(long, value_name = "DIR", required = true)]
    data: Vec<PathBuf>,
    /// Only the run of this name
    #[arg(long, value_name = "NAME")]
    run: Option<String>,
    /// A folder in which `firsthand finish` or a plugin has saved the recording (repeatable)
    #[arg(long, value_name = "DIR")]
    history: Vec<PathBuf>,
    /// Where the project is now [default: where the data says, else the current folder]
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,
}

#[derive(Debug)]
pub struct Affected {
    /// One for each run.
    pub plans: Vec<Plan>,
}

pub fn run(options: &Options) -> Result<Affected> {
    let root = options.root.as_deref().map(firsthand_load::inputs::existing_folder).transpose()?;
    let mut plans = Vec::new();
    let mut seen = BTreeSet::new();
    for given in &options.data {
        let modules = Modules::in_folder(given, root.as_deref())?.unwrap_or_default();
        let mut has_runs = false;
        for data in [absolute(given)?].iter().chain(&modules.data) {
            let runs = described_runs(data, root.as_deref(), &options.history)?;
            has_runs |= !runs.is_empty();
            for run in runs.iter().filter(|run| options.run.as_ref().is_none_or(|name| *name == run.name)) {
                if seen.insert(data.join(&run.name)) {
                    plans.push(plan_of(run, data, &options.history)?);
                }
            }
        }
        if !has_runs {
            return Err(Error::Input(format!(
                "{} describes no run of tests, so all of them have to run; give the --data folder of `firsthand \
                 prepare`, which under Maven is target/firsthand, or a --history that has its recording",
                given.display()
            )));
        }
    }
    match &options.run {
        Some(name) if plans.is_empty() => {
            Err(Error::Input(format!("there is no run `{name}`; give the name of a folder in DATA/runs")))
        }
        _ => Ok(Affected { plans }),
    }
}

fn plan_of(run: &SavedRun, data: &Path, history: &[PathBuf]) -> Result<Plan> {
    let SavedRun { name, project } = run;
    if !is_compiled(project) {
        let roots: Vec<_> = project.classes.iter().chain(&project.test_classes).filter(|root| !root.exists()).collect();
        return Err(Error::Input(format!(
            "{} does not exist; compile the application and its tests, or give --root if the project has moved",
            shown(roots.first().copied().unwrap_or(&project.root))
        )));
    }
    let filter = Filter::default();
    let request = Request { data, run: name, project, mode: Mode::Affected, history, set_aside: &[], filter };
    plan_as_recorded(earlier::find(&request), &request)
}

impl Affected {
    pub fn notes(&self) -> BTreeSet<&String> {
        self.plans.iter().flat_map(Plan::notes).collect()
    }

    /// Each class with its reason, and then how many they are.
    pub fn write_summary(&self, out: &mut dyn Write) -> io::Result<()> {
        let all_due = || self.plans.iter().flat_map(Plan::due);
        let width = all_due().map(|due| due.class.chars().count()).max().unwrap_or(0);
        for plan in self.plans.iter().filter(|plan| !plan.due().is_empty()) {
            if self.plans.len() > 1 {
                writeln!(out, "{} in {}:", printable(plan.run()), printable(&shown(plan.data())))?;
            }
            for due in plan.due() {
                writeln!(out, "{:width$}  {}", printable(&due.class), printable(&due.reason))?;
            }
        }
        let due = all_due().count();
        let total = due + self.plans.iter().map(|plan| plan.unaffected().len()).sum::<usize>();
        writeln!(out, "{due} of {} must run", count(total, "test class"))
    }

    /// One on each line, for a script.
    pub fn write_names(&self, out: &mut dyn Write) -> io::Result<()> {
        let names: BTreeSet<_> = self.plans.iter().flat_map(Plan::due).map(|due| &due.class).collect();
        names.into_iter().try_for_each(|name| writeln!(out, "{}", printable(name)))
    }
}
