//! What a picture shows of a machine. Every transition is in it somewhere, but only those that say something get an arrow.

use std::collections::{BTreeMap, BTreeSet};

use firsthand_report::{count, printable};

use crate::{Machine, StateKind, Transition};

const MAX_ROWS: usize = 7;
const MAX_ROW_LENGTH: usize = 46;

#[derive(Debug)]
pub struct Diagram {
    /// For each of the machine's states, the rows of its box.
    pub boxes: Vec<Vec<Row>>,
    pub arrows: Vec<Arrow>,
    /// Sentences below the picture.
    pub footer: Vec<String>,
}

#[derive(Debug)]
pub struct Arrow {
    pub from: usize,
    pub to: usize,
    pub rows: Vec<Row>,
    /// Whether no test takes any of its transitions.
    pub is_gap: bool,
}

#[derive(Debug)]
pub struct Row {
    pub text: String,
    pub tone: Tone,
    /// Positions in the machine.
    pub transitions: Vec<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tone {
    /// What holds in a state.
    Strong,
    Soft,
    Tested,
    Gap,
}

impl Diagram {
    pub fn of(machine: &Machine) -> Self {
        let (all, kind) = (&machine.transitions, |state: usize| machine.states[state].kind);
        let normal = machine.states.iter().filter(|state| state.kind == StateKind::Normal).count();
        // An arrow to an exception shows a rule of some states. One that comes of a bad argument would only be in the way.
        let is_listed = |it: &Transition| {
            let alike = || all.iter().filter(|other| other.method == it.method);
            let is_universal = normal > 1 && alike().filter(|other| other.to == it.to).count() == normal;
            let only_looks = alike().any(|other| other.from == it.from && machine.is_idle(other));
            kind(it.to) == StateKind::Exception && (it.from == 0 || is_universal || only_looks)
        };
        let (mut idle, mut listed, mut drawn) = (Vec::new(), Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for (at, transition) in all.iter().enumerate() {
            match transition {
                _ if machine.is_idle(transition) => idle.push(at),
                _ if is_listed(transition) => listed.push(at),
                _ => drawn.entry((transition.from, transition.to)).or_default().push(at),
            }
        }
        let arrows = drawn.iter().map(|(&(from, to), own)| Arrow {
            from,
            to,
            is_gap: own.iter().all(|at| all[*at].is_gap()),
            rows: rows(machine, own),
        });
        let boxes = machine.states.iter().enumerate().map(|(at, state)| {
            let tone = |line: &str| if line.starts_with('!') { Tone::Soft } else { Tone::Strong };
            let mut lines: Vec<_> = state.label.iter().map(|line| Row::new(line, tone(line), Vec::new())).collect();
            let thrown: Vec<_> = listed.iter().copied().filter(|it| all[*it].to == at).collect();
            if !thrown.is_empty() {
                let has_arrow = drawn.keys().any(|(_, to)| *to == at);
                lines.push(Row::new(if has_arrow { "also thrown by" } else { "thrown by" }, Tone::Soft, Vec::new()));
                lines.extend(rows(machine, &thrown));
            }
            let untried: Vec<_> = idle.iter().copied().filter(|it| all[*it].from == at && all[*it].is_gap()).collect();
            if !untried.is_empty() {
                let text = match &untried[..] {
                    [only] => format!("{} untried", all[*only].method),
                    _ => format!("{} untried", count(untried.len(), "other method")),
                };
                lines.push(Row::new(&text, Tone::Gap, untried));
            }
            lines
        });
        let moving: BTreeSet<_> = all
            .iter()
            .filter(|it| it.from != it.to && kind(it.to) == StateKind::Normal)
            .map(|it| bare(&it.method))
            .collect();
        let methods = idle.iter().map(|at| &*all[*at].method);
        let names: BTreeSet<_> = methods.map(|it| if moving.contains(bare(it)) { it } else { bare(it) }).collect();
        let claim =
            if machine.states_cut > 0 { "Lead to none of the other states shown" } else { "Never change the state" };
        let unmoved = (!names.is_empty()).then(|| format!("{claim}: {}.", Vec::from_iter(names).join(", ")));
        let footer = unmoved.into_iter().chain(machine.caveats()).map(|it| printable(&it).into_owned()).collect();
        Self { boxes: boxes.collect(), arrows: arrows.collect(), footer }
    }
}

impl Row {
    fn new(text: &str, tone: Tone, transitions: Vec<usize>) -> Self {
        let text = printable(text);
        let end = text.char_indices().nth(MAX_ROW_LENGTH).map(|(end, _)| end);
        let text = end.map_or(text.to_string(), |end| format!("{}…", &text[..end]));
        Self { text: if tone == Tone::Gap { format!("○ {text}") } else { text }, tone, transitions }
    }
}

/// One for each method, the tested ones first. Overloads share one if all that are drawn anywhere are here, and alike.
fn rows(machine: &Machine, own: &[usize]) -> Vec<Row> {
    let all = &machine.transitions;
    let mut methods = BTreeMap::<&str, Vec<usize>>::new();
    own.iter().for_each(|at| methods.entry(&all[*at].method).or_default().push(*at));
    let is_gap = |group: &[usize]| group.iter().all(|at| all[*at].is_gap());
    let mut merged = BTreeMap::<(bool, &str), Vec<usize>>::new();
    for (method, group) in &methods {
        let mut overloads = all.iter().filter(|it| bare(&it.method) == bare(method) && !machine.is_idle(it));
        let is_alike = bare(method) == "new"
            || overloads.all(|it| methods.get(&*it.method).is_some_and(|other| is_gap(other) == is_gap(group)));
        merged.entry((is_gap(group), if is_alike { bare(method) } else { method })).or_default().extend(group);
    }
    let tone = |is_gap: bool| if is_gap { Tone::Gap } else { Tone::Tested };
    let row = |((is_gap, name), group): ((bool, &str), Vec<usize>)| {
        let fork = if group.iter().any(|at| all[*at].nondeterministic) { " ?" } else { "" };
        // Only in an exception's box can one row stand for several states.
        let untried =
            BTreeSet::from_iter(group.iter().filter(|at| !is_gap && all[**at].is_gap()).map(|at| all[*at].from));
        let partly =
            if untried.is_empty() { String::new() } else { format!(" (○ in {})", count(untried.len(), "state")) };
        Row::new(&format!("{name}{fork}{partly}"), tone(is_gap), group)
    };
    let (mut tested, mut gaps): (Vec<_>, Vec<_>) =
        merged.into_iter().map(row).partition(|row| row.tone == Tone::Tested);
    let room_for_tested = MAX_ROWS - gaps.len().min(MAX_ROWS / 2);
    for (rows, room) in [(&mut gaps, MAX_ROWS - tested.len().min(room_for_tested)), (&mut tested, room_for_tested)] {
        if rows.len() > room {
            let rest = rows.split_off(room - 1);
            let (text, tone) = (format!("and {} more", rest.len()), rest[0].tone);
            rows.push(Row::new(&text, tone, rest.into_iter().flat_map(|row| row.transitions).collect()));
        }
    }
    tested.into_iter().chain(gaps).collect()
}

fn bare(method: &str) -> &str {
    method.split('(').next().unwrap_or(method)
}
