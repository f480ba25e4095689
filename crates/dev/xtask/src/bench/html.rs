//! What the HTML report costs, next to that of JaCoCo's command line.

use std::path::Path;

use anyhow::Result;
use firsthand_testkit::{files, jacoco, run};

use super::measure::{HEADINGS, MEGABYTE, Runs};
use super::targets::{Targets, ratio};
use crate::suite::real;
use crate::table::Table;

const SUBJECT: &str = "commons-collections";

pub fn measure(rounds: usize, targets: &mut Targets) -> Result<()> {
    let suite = real::suite(SUBJECT)?;
    let folder = &suite.run_folder("bench", "html");
    run(&mut suite.jvm(&[suite.jacoco_option(folder), suite.firsthand_option(folder)], folder)).success();

    let (their_site, our_site) = (folder.join("jacoco"), folder.join("firsthand"));
    let mut theirs = jacoco::cli();
    theirs.arg("report").arg(folder.join("jacoco.exec")).arg("--classfiles").arg(suite.classes());
    theirs.arg("--sourcefiles").arg(suite.sources()).arg("--html").arg(&their_site).arg("--quiet");
    let ours = suite.firsthand_html(folder, &our_site);
    let mut tools = [("JaCoCo", theirs, their_site, Runs::default()), ("Firsthand", ours, our_site, Runs::default())];
    for round in 0..rounds {
        eprintln!("html: round {} of {rounds}", round + 1);
        for turn in [round % 2, 1 - round % 2] {
            let (_, command, site, runs) = &mut tools[turn];
            files::remove_folder(site);
            runs.add(command, &folder.join("report.log"))?;
        }
    }

    let mut table = Table::new(&[&[&*format!("HTML of {SUBJECT}")][..], &HEADINGS, &["files", "MB"]].concat());
    for (name, _, site, runs) in &tools {
        let sizes = [files::walk(site).len().to_string(), format!("{:.1}", megabytes(site)?)];
        table.row([name.to_string()].into_iter().chain(runs.cells()).chain(sizes));
    }
    println!("{table}");
    let [(.., theirs), (_, _, site, ours)] = &tools;
    targets.add("HTML time ÷ JaCoCo's", SUBJECT, ratio(ours.wall.median(), theirs.wall.median()), 1.0, None);
    targets.add("HTML, MB", SUBJECT, megabytes(site)?, 50.0, None);
    Ok(())
}

fn megabytes(folder: &Path) -> Result<f64> {
    Ok(files::walk(folder).iter().map(|file| Ok(file.metadata()?.len())).sum::<Result<u64>>()? as f64 / MEGABYTE)
}
