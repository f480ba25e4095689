//! What a picture shows of a machine. Every transition is in it somewhere, but only those that say something get an arrow.
//! States and transitions are named by their positions in the machine.

use std::collections::{BTreeMap, BTreeSet};

use firsthand_report::{count, printable};

use crate::model::{Machine, StateKind, Transition};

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
        let mut idle = Vec::new();
        let mut in_exception_boxes = Vec::new();
        let mut by_ends = BTreeMap::<_, Vec<usize>>::new();
        for (position, transition) in machine.transitions.iter().enumerate() {
            if machine.is_idle(transition) {
                idle.push(position);
            } else if belongs_in_exception_box(machine, transition) {
                in_exception_boxes.push(position);
            } else {
                by_ends.entry((transition.from, transition.to)).or_default().push(position);
            }
        }
        let mut arrows = Vec::new();
        for ((from, to), transitions) in by_ends {
            arrows.push(Arrow { from, to, is_gap: are_gaps(machine, &transitions), rows: rows(machine, &transitions) });
        }
        let mut boxes = Vec::new();
        for state in 0..machine.states.len() {
            let mut rows = label_rows(machine, state);
            let has_arrow = arrows.iter().any(|arrow| arrow.to == state);
            rows.extend(thrown_by_rows(machine, state, &in_exception_boxes, has_arrow));
            rows.extend(untried_row(machine, state, &idle));
            boxes.push(rows);
        }
        let mut footer = machine.caveats();
        if !idle.is_empty() {
            footer.insert(0, idle_in_words(machine, &idle));
        }
        Self { boxes, arrows, footer: footer.iter().map(|sentence| printable(sentence).into_owned()).collect() }
    }
}

/// An arrow to an exception shows a rule of some states. One that comes of a bad argument would only be in the way.
fn belongs_in_exception_box(machine: &Machine, transition: &Transition) -> bool {
    if machine.states[transition.to].kind != StateKind::Exception {
        return false;
    }
    let normal_states = machine.states.iter().filter(|state| state.kind == StateKind::Normal).count();
    let of_method = || machine.transitions.iter().filter(|other| other.method == transition.method);
    let is_from_init = machine.states[transition.from].kind == StateKind::Init;
    let throws_everywhere =
        normal_states > 1 && of_method().filter(|other| other.to == transition.to).count() == normal_states;
    let only_looks = of_method().any(|other| other.from == transition.from && machine.is_idle(other));
    is_from_init || throws_everywhere || only_looks
}

fn label_rows(machine: &Machine, state: usize) -> Vec<Row> {
    let row = |line: &String| Row::new(line, if line.starts_with('!') { Tone::Soft } else { Tone::Strong }, Vec::new());
    machine.states[state].label.iter().map(row).collect()
}

/// Lists those of the transitions that throw this exception.
fn thrown_by_rows(machine: &Machine, exception: usize, transitions: &[usize], has_arrow: bool) -> Vec<Row> {
    let mut throwing = transitions.to_vec();
    throwing.retain(|transition| machine.transitions[*transition].to == exception);
    if throwing.is_empty() {
        return Vec::new();
    }
    let mut all = vec![Row::new(if has_arrow { "also thrown by" } else { "thrown by" }, Tone::Soft, Vec::new())];
    all.extend(rows(machine, &throwing));
    all
}

/// Counts the idle transitions that no test takes in this state.
fn untried_row(machine: &Machine, state: usize, idle: &[usize]) -> Option<Row> {
    let mut untried = idle.to_vec();
    untried.retain(|position| machine.transitions[*position].from == state && machine.transitions[*position].is_gap());
    let text = match untried[..] {
        [] => return None,
        [only] => format!("{} untried", machine.transitions[only].method),
        _ => format!("{} untried", count(untried.len(), "other method")),
    };
    Some(Row::new(&text, Tone::Gap, untried))
}

/// A method keeps its parameters only if one of its overloads does change the state.
fn idle_in_words(machine: &Machine, idle: &[usize]) -> String {
    let changing = machine.transitions.iter().filter(|transition| machine.changes_state(transition));
    let changing: BTreeSet<&str> = changing.map(|transition| without_parameters(&transition.method)).collect();
    let mut names = BTreeSet::new();
    for position in idle {
        let method = machine.transitions[*position].method.as_str();
        let name = without_parameters(method);
        names.insert(if changing.contains(name) { method } else { name });
    }
    let claim =
        if machine.states_cut > 0 { "Lead to none of the other states shown" } else { "Never change the state" };
    format!("{claim}: {}.", names.into_iter().collect::<Vec<_>>().join(", "))
}

impl Row {
    fn new(text: &str, tone: Tone, transitions: Vec<usize>) -> Self {
        let mut text = printable(text).into_owned();
        if let Some((end, _)) = text.char_indices().nth(MAX_ROW_LENGTH) {
            text.replace_range(end.., "…");
        }
        if tone == Tone::Gap {
            text.insert_str(0, "○ ");
        }
        Self { text, tone, transitions }
    }
}

/// One for each method, the tested ones first. Overloads share one if all that are drawn anywhere are here, and alike.
fn rows(machine: &Machine, transitions: &[usize]) -> Vec<Row> {
    let mut by_method = BTreeMap::<&str, Vec<usize>>::new();
    for position in transitions {
        by_method.entry(&machine.transitions[*position].method).or_default().push(*position);
    }
    let mut tested = BTreeMap::<&str, Vec<usize>>::new();
    let mut gaps = BTreeMap::<&str, Vec<usize>>::new();
    for (&method, of_method) in &by_method {
        let is_gap = are_gaps(machine, of_method);
        let name = without_parameters(method);
        let is_drawn_overload =
            |other: &&Transition| without_parameters(&other.method) == name && !machine.is_idle(other);
        let is_here_and_alike = |other: &Transition| {
            by_method.get(other.method.as_str()).is_some_and(|of_other| are_gaps(machine, of_other) == is_gap)
        };
        let shares_row = name == "new" || machine.transitions.iter().filter(is_drawn_overload).all(is_here_and_alike);
        let by_name = if is_gap { &mut gaps } else { &mut tested };
        by_name.entry(if shares_row { name } else { method }).or_default().extend(of_method);
    }

    let room_for_tested = MAX_ROWS - gaps.len().min(MAX_ROWS / 2);
    let room_for_gaps = MAX_ROWS - tested.len().min(room_for_tested);
    let mut rows = rows_within(room_for_tested, machine, tested, Tone::Tested);
    rows.extend(rows_within(room_for_gaps, machine, gaps, Tone::Gap));
    rows
}

/// If there are too many, the last stands for the rest.
fn rows_within(room: usize, machine: &Machine, by_name: BTreeMap<&str, Vec<usize>>, tone: Tone) -> Vec<Row> {
    let mut rows: Vec<Row> =
        by_name.into_iter().map(|(name, transitions)| method_row(machine, name, transitions, tone)).collect();
    if rows.len() > room {
        let rest = rows.split_off(room - 1);
        let text = format!("and {} more", rest.len());
        rows.push(Row::new(&text, tone, rest.into_iter().flat_map(|row| row.transitions).collect()));
    }
    rows
}

fn method_row(machine: &Machine, name: &str, positions: Vec<usize>, tone: Tone) -> Row {
    let transitions = || positions.iter().map(|position| &machine.transitions[*position]);
    let mut text = name.to_owned();
    if transitions().any(|transition| transition.nondeterministic) {
        text += " ?";
    }
    // Only in an exception's box can one row stand for several states.
    let untried_in: BTreeSet<usize> =
        transitions().filter(|transition| transition.is_gap()).map(|gap| gap.from).collect();
    if tone == Tone::Tested && !untried_in.is_empty() {
        text += &format!(" (○ in {})", count(untried_in.len(), "state"));
    }
    Row::new(&text, tone, positions)
}

fn are_gaps(machine: &Machine, transitions: &[usize]) -> bool {
    transitions.iter().all(|position| machine.transitions[*position].is_gap())
}

fn without_parameters(method: &str) -> &str {
    method.split('(').next().unwrap_or(method)
}
