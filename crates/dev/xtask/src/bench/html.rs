//! What the HTML report costs, next to that of JaCoCo's command line.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use firsthand_testkit::{files, jacoco, run};

use super::measure::{HEADINGS, Runs, megabytes_in};
use super::targets::{Targets, ratio};
use crate::suite::{Suite, real};
use crate::table::Table;

const SUBJECT: &str = "commons-collections";

pub fn measure(rounds: usize, targets: &mut Targets) -> Result<()> {
    let suite = real::suite(SUBJECT)?;
    let folder = &suite.run_folder("bench", "html");
    run(&mut suite.jvm(&[suite.jacoco_option(folder), suite.firsthand_option(folder)], folder)).success();

    let mut theirs = Tool::jacoco(&suite, folder);
    let mut ours = Tool::firsthand(&suite, folder);
    for round in 0..rounds {
        eprintln!("html: round {} of {rounds}", round + 1);
        let in_turn = if round % 2 == 0 { [&mut theirs, &mut ours] } else { [&mut ours, &mut theirs] };
        for tool in in_turn {
            files::remove_folder(&tool.site);
            tool.runs.add(&mut tool.command, &folder.join("report.log"))?;
        }
    }

    let mut table = Table::new(&[&[&*format!("HTML of {SUBJECT}")][..], &HEADINGS, &["files", "MB"]].concat());
    for Tool { name, site, runs, .. } in [&theirs, &ours] {
        let sizes = [files::walk(site).len().to_string(), format!("{:.1}", megabytes_in(site)?)];
        table.row([name.to_string()].into_iter().chain(runs.cells()).chain(sizes));
    }
    println!("{table}");
    let time = ratio(ours.runs.wall.median(), theirs.runs.wall.median());
    targets.add("HTML time ÷ JaCoCo's", SUBJECT, time, 1.0, None);
    targets.add("HTML, MB", SUBJECT, megabytes_in(&ours.site)?, 50.0, None);
    Ok(())
}

struct Tool {
    name: &'static str,
    /// It writes the site.
    command: Command,
    site: PathBuf,
    runs: Runs,
}

impl Tool {
    fn jacoco(suite: &Suite, folder: &Path) -> Self {
        let site = folder.join("jacoco");
        let mut command = jacoco::cli();
        command.arg("report").arg(folder.join("jacoco.exec")).arg("--classfiles").arg(suite.classes());
        command.arg("--sourcefiles").arg(suite.sources()).arg("--html").arg(&site).arg("--quiet");
        Self { name: "JaCoCo", command, site, runs: Runs::default() }
    }

    fn firsthand(suite: &Suite, folder: &Path) -> Self {
        let site = folder.join("firsthand");
        Self { name: "Firsthand", command: suite.firsthand_html(folder, &site), site, runs: Runs::default() }
    }
}
