//! What `states` prints.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::path::Path;

use firsthand_html::FRONT_PAGE;
use firsthand_project::paths::shown;
use firsthand_report::{OptionSpelling, count, printable};
use firsthand_testwriter::how_to_run;

use super::files::{Picture, WrittenClass};
use crate::model::{ClassMachines, Machine, StateKind, TestName, TestOutcomes, Transition};

/// Notes name these as the command line does.
const OPTIONS_IN_NOTES: [&str; 3] = ["budget", "time-limit", "ignore-field"];

/// Each list is cut to `top` entries.
pub fn write_class_summary(
    written: &WrittenClass,
    top: usize,
    spelling: &OptionSpelling,
    out: &mut dyn Write,
) -> io::Result<()> {
    let result = &written.machines;
    let mut lines = vec![format!(
        "Firsthand: {}: {} made {} in {}",
        result.class,
        count(result.tests.passed, "test"),
        count(result.calls, "call"),
        count(result.seen_states, "state")
    )];
    lines.extend(tests_left_out(&result.tests, top));
    if let Some(best) = result.machines.first() {
        lines.push(String::new());
        lines.extend(machine_list(written, top, spelling));
        lines.push(String::new());
        lines.extend(gap_list(best, top));
    } else if result.calls == 0 {
        lines.push("  No machine: no test that passed makes or calls an object of exactly this class.".to_owned());
    } else {
        lines.push("  No machine: no call changes what an observer, a branch or a field shows.".to_owned());
    }
    lines.push(String::new());

    let remarks = remarks(written, top, spelling);
    if !remarks.is_empty() {
        lines.extend(remarks);
        lines.push(String::new());
    }
    write_lines(&lines, out)
}

/// After the last class. `classes_left_out` would be worth a machine too, and `html` is the folder of the report.
pub fn write_closing_summary(
    classes: &[WrittenClass],
    classes_left_out: usize,
    html: Option<&Path>,
    spelling: &OptionSpelling,
    out: &mut dyn Write,
) -> io::Result<()> {
    let class_option = spelling.option("class");
    let mut lines = Vec::new();
    if classes.is_empty() {
        lines.push(format!("Firsthand: no test calls a class whose objects can change; name one with {class_option}"));
    }
    if classes_left_out > 0 {
        lines.push(format!("Choose among {} with {class_option}.", count(classes_left_out, "more class")));
    }
    if let Some(folder) = html {
        lines.push(format!("The machines are on their classes' pages in {}", shown(&folder.join(FRONT_PAGE))));
    }
    let applied = classes.iter().filter(|written| written.applied_to.is_some());
    let applied: Vec<_> = applied.filter_map(|written| written.machines.new_tests.as_ref()).collect();
    if !applied.is_empty() {
        lines.push(format!("Added {} to the test sources.", count(applied.len(), "class")));
        lines.extend(how_to_run(&applied));
    } else if classes.iter().any(|written| written.machines.new_tests.is_some()) {
        let apply = spelling.option("apply");
        lines
            .push(format!("The new tests pin today's behaviour. Read them, then add them to your tests with {apply}."));
    }
    write_lines(&lines, out)
}

fn tests_left_out(tests: &TestOutcomes, top: usize) -> Vec<String> {
    let short_name = |test: &TestName| format!("{}.{}", test.class.rsplit('.').next().unwrap_or_default(), test.name);
    let mut lines = Vec::new();
    for (names, why) in [
        (&tests.failed_before, "they had failed"),
        (&tests.failed_again, "they fail when they run again"),
        (&tests.disturbed, "they pass only without the watch"),
    ] {
        if !names.is_empty() {
            lines.push(format!(
                "  Tests left out, since {why}: {}",
                cut_list(names.iter().map(short_name).collect(), top)
            ));
        }
    }
    lines
}

fn machine_list(written: &WrittenClass, top: usize, spelling: &OptionSpelling) -> Vec<String> {
    let ClassMachines { machines, machines_left_out, .. } = &written.machines;
    let file_name = |picture: &Picture| picture.svg_file.file_name().unwrap_or_default().display().to_string();
    let names: Vec<String> = written.pictures.iter().take(top).map(file_name).collect();
    let width = names.iter().map(String::len).max().unwrap_or(0);

    let mut lines = vec![format!("  Machines, the most telling first, in {}", shown(&written.folder))];
    for (machine, name) in machines.iter().zip(names) {
        let states = count(machine.states.len(), "state");
        let cut = if machine.states_cut > 0 { ", cut" } else { "" };
        let transitions = count(machine.transitions.len(), "transition");
        lines.push(format!("    {name:width$}  {states}{cut}, {transitions}, {} untried", machine.gaps().count()));
    }
    if machines.len() > top {
        lines.push(format!("    and {} more", machines.len() - top));
    }
    if *machines_left_out > 0 {
        lines.push(format!("    {} left out {machines_left_out}", spelling.option("max-machines")));
    }
    lines
}

fn gap_list(machine: &Machine, top: usize) -> Vec<String> {
    let mut by_state = BTreeMap::<usize, Vec<&Transition>>::new();
    for gap in machine.gaps() {
        by_state.entry(gap.from).or_default().push(gap);
    }
    let verdict = if by_state.is_empty() { "no gap was found." } else { "no test tries" };
    let mut lines = vec![format!("  By {}, {verdict}", machine.title)];
    for (state, mut gaps) in by_state {
        lines.push(format!("    where {}", machine.states[state].name));
        // Those that lead elsewhere come first.
        gaps.sort_by_cached_key(|gap| (gap.to == state, gap.to, machine.is_idle(gap)));
        for to_one_state in gaps.chunk_by(|first, second| first.to == second.to) {
            let methods = to_one_state.iter().map(|gap| gap.method.clone()).collect();
            lines.push(format!("      {}: {}", effect(machine, to_one_state[0]), cut_list(methods, top)));
        }
    }
    lines.extend(machine.caveats().into_iter().map(|caveat| format!("    {caveat}")));
    lines
}

fn effect(machine: &Machine, transition: &Transition) -> String {
    let target = &machine.states[transition.to];
    if transition.from == transition.to {
        "staying there".to_owned()
    } else if target.kind == StateKind::Exception {
        format!("throwing {}", target.name)
    } else {
        format!("leading to {}", target.name)
    }
}

fn remarks(written: &WrittenClass, top: usize, spelling: &OptionSpelling) -> Vec<String> {
    let result = &written.machines;
    let mut lines = Vec::new();
    if !result.never_called.is_empty() {
        lines.push(format!("  Called in no state: {}", cut_list(result.never_called.clone(), 2 * top)));
    }
    if let Some(file) = &written.test_file {
        let transitions = result.machines.iter().flat_map(|machine| &machine.transitions);
        let tests: BTreeSet<&String> = transitions.filter_map(|transition| transition.new_test.as_ref()).collect();
        lines.push(format!("  {} for the gaps: {}", count(tests.len(), "proven test"), shown(file)));
    }
    for refused in result.refused.iter().take(top) {
        lines.push(format!("  Refused by the guard: {} tried to {}", refused.method, refused.what));
    }
    if result.refused.len() > top {
        lines.push(format!("    and {} more", result.refused.len() - top));
    }
    for note in &result.notes {
        let mut line = format!("  {note}");
        for option in OPTIONS_IN_NOTES {
            line = line.replace(&format!(" --{option}"), &format!(" {}", spelling.option(option)));
        }
        lines.push(line);
    }
    lines
}

/// `a, b, and 3 more`.
fn cut_list(mut names: Vec<String>, top: usize) -> String {
    if names.len() > top {
        let more = names.len() - top;
        names.truncate(top);
        names.push(format!("and {more} more"));
    }
    names.join(", ")
}

fn write_lines(lines: &[String], out: &mut dyn Write) -> io::Result<()> {
    for line in lines {
        writeln!(out, "{}", printable(line))?;
    }
    Ok(())
}
