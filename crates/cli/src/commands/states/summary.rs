//! What `states` prints.

use std::collections::BTreeMap;
use std::io::{self, Write};

use firsthand_html::FRONT_PAGE;
use firsthand_report::{count, printable};
use firsthand_states::{ClassMachines, Machine, StateKind, TestName};

use super::Options;
use super::files::Filed;
use crate::console;
use firsthand_project::paths::shown;

pub fn class(found: &ClassMachines, filed: &Filed, top: usize, out: &mut impl Write) -> io::Result<()> {
    let ClassMachines { class, tests, machines, .. } = found;
    let (passed, calls, states) =
        (count(tests.passed, "test"), count(found.calls, "call"), count(found.seen_states, "state"));
    let mut lines = vec![format!("Firsthand: {class}: {passed} made {calls} in {states}")];
    let left_out = [
        (&tests.failed_before, "they had failed"),
        (&tests.failed_again, "they fail when they run again"),
        (&tests.disturbed, "they pass only without the watch"),
    ];
    for (names, why) in left_out.into_iter().filter(|(names, _)| !names.is_empty()) {
        let name = |test: &TestName| format!("{}.{}", test.class.rsplit('.').next().unwrap_or_default(), test.name);
        lines.push(format!("  Tests left out, since {why}: {}", some(names.iter().map(name).collect(), top)));
    }
    match machines.first() {
        None if found.calls == 0 => {
            lines.push("  No machine: no test that passed makes or calls an object of exactly this class.".into())
        }
        None => lines.push("  No machine: no call changes what an observer, a branch or a field shows.".into()),
        Some(best) => {
            lines.extend([String::new(), format!("  Machines, the most telling first, in {}", shown(&filed.folder))]);
            let width = filed.pictures.iter().take(top).map(|(name, _)| name.len()).max().unwrap_or(0);
            for (machine, (name, _)) in machines.iter().zip(&filed.pictures).take(top) {
                let (states, transitions) =
                    (count(machine.states.len(), "state"), count(machine.transitions.len(), "transition"));
                let cut = if machine.states_cut > 0 { ", cut" } else { "" };
                lines.push(format!(
                    "    {name:width$}  {states}{cut}, {transitions}, {} untried",
                    machine.gaps().count()
                ));
            }
            lines.extend((machines.len() > top).then(|| format!("    and {} more", machines.len() - top)));
            lines.extend((found.machines_left_out > 0).then(|| {
                format!("    {} left out {}", console::spelling().option("max-machines"), found.machines_left_out)
            }));
            lines.extend(gaps(best, top));
        }
    }
    lines.push(String::new());
    if !found.never_called.is_empty() {
        lines.push(format!("  Called in no state: {}", some(found.never_called.clone(), 2 * top)));
    }
    let tests = machines.iter().flat_map(|it| &it.transitions).filter_map(|it| it.new_test.as_ref());
    let tests = count(std::collections::BTreeSet::from_iter(tests).len(), "proven test");
    lines.extend(filed.test.as_deref().map(|file| format!("  {tests} for the gaps: {}", shown(file))));
    for refused in found.refused.iter().take(top) {
        lines.push(format!("  Refused by the guard: {} tried to {}", refused.method, refused.what));
    }
    lines.extend((found.refused.len() > top).then(|| format!("    and {} more", found.refused.len() - top)));
    for note in &found.notes {
        let respell =
            |note: String, name| note.replace(&format!(" --{name}"), &format!(" {}", console::spelling().option(name)));
        lines.push(["budget", "time-limit", "ignore-field"].into_iter().fold(format!("  {note}"), respell));
    }
    lines.extend(lines.last().is_some_and(|last| !last.is_empty()).then(String::new));
    lines.iter().try_for_each(|line| writeln!(out, "{}", printable(line)))
}

/// By state, with the calls that lead elsewhere first.
fn gaps(machine: &Machine, top: usize) -> Vec<String> {
    let mut by_state = BTreeMap::<_, BTreeMap<_, Vec<_>>>::new();
    for gap in machine.gaps() {
        by_state.entry(gap.from).or_default().entry((gap.from == gap.to, gap.to)).or_default().push(gap);
    }
    let verdict = if by_state.is_empty() { "no gap was found." } else { "no test tries" };
    let mut lines = vec![String::new(), format!("  By {}, {verdict}", machine.title)];
    for (state, by_target) in by_state {
        lines.push(format!("    where {}", machine.states[state].name));
        for ((stays, target), mut gaps) in by_target {
            let effect = match machine.states[target].kind {
                _ if stays => "staying there".to_owned(),
                StateKind::Exception => format!("throwing {}", machine.states[target].name),
                _ => format!("leading to {}", machine.states[target].name),
            };
            gaps.sort_by_cached_key(|gap| machine.is_idle(gap));
            lines.push(format!("      {effect}: {}", some(gaps.iter().map(|gap| gap.method.clone()).collect(), top)));
        }
    }
    lines.extend(machine.caveats().into_iter().map(|caveat| format!("    {caveat}")));
    lines
}

pub fn ending(
    all: &[(ClassMachines, Filed)],
    not_drawn: usize,
    options: &Options,
    out: &mut impl Write,
) -> io::Result<()> {
    let mut lines = Vec::new();
    if all.is_empty() {
        lines.push(format!(
            "Firsthand: no test calls a class whose objects can change; name one with {}",
            console::spelling().option("class")
        ));
    }
    lines.extend((not_drawn > 0).then(|| {
        format!("Choose among {} with {}.", count(not_drawn, "more class"), console::spelling().option("class"))
    }));
    lines.extend(
        options
            .html
            .as_ref()
            .map(|it| format!("The machines are on their classes' pages in {}", shown(&it.join(FRONT_PAGE)))),
    );
    let applied: Vec<_> =
        all.iter().filter(|(_, filed)| filed.applied.is_some()).flat_map(|(found, _)| &found.file).collect();
    if !applied.is_empty() {
        lines.push(format!("Added {} to the test sources.", count(applied.len(), "class")));
        lines.extend(firsthand_testwriter::how_to_run(&applied));
    } else if all.iter().any(|(found, _)| found.file.is_some()) {
        lines.push(format!(
            "The new tests pin today's behaviour. Read them, then add them to your tests with {}.",
            console::spelling().option("apply")
        ));
    }
    lines.iter().try_for_each(|line| writeln!(out, "{}", printable(line)))
}

fn some(mut items: Vec<String>, top: usize) -> String {
    let more = items.drain(top.min(items.len())..).count();
    items.extend((more > 0).then(|| format!("and {more} more")));
    items.join(", ")
}
