//! A machine in Graphviz's language, with the same content as its SVG.

use firsthand_report::printable;
use firsthand_testwriter::syntax::simple_name;

use super::diagram::{Arrow, Diagram, Row, Tone};
use super::style::{EXCEPTION, EXCEPTION_WASH, GAP, GAP_INK, INK, MARK, STATE, STATE_WASH};
use crate::model::{Machine, State, StateKind};

const LEGEND: &str = "Dashed, ○: no test tries it. ?: the same call can also lead elsewhere.";

pub fn dot(class: &str, machine: &Machine) -> String {
    let diagram = Diagram::of(machine);
    let title = printable(&format!("{} by {}", simple_name(class), machine.title)).into_owned();
    let caption = quoted([title.as_str(), LEGEND].into_iter().chain(diagram.footer.iter().map(String::as_str)));
    let mut text = format!("// {MARK}\ndigraph states {{\n  label={caption};\n");
    text += "  node [fontname=\"monospace\"];\n  edge [fontname=\"monospace\"];\n";
    for (number, (state, rows)) in machine.states.iter().zip(&diagram.boxes).enumerate() {
        text += &node(number, state, rows);
    }
    for arrow in &diagram.arrows {
        text += &edge(arrow, Tone::Tested, "");
        text += &edge(arrow, Tone::Gap, &format!(", style=dashed, color=\"{GAP}\", fontcolor=\"{GAP_INK}\""));
    }
    text + "}\n"
}

fn node(number: usize, state: &State, rows: &[Row]) -> String {
    let label = quoted(rows.iter().map(|row| row.text.as_str()));
    let dashed = if state.tested { "" } else { ",dashed" };
    let drawn_as = |shape: &str, style: &str, colour: &str, fill: &str| {
        format!(
            "  s{number} [label={label}, shape={shape}, style=\"{style}{dashed}\", color=\"{colour}\", fillcolor=\"{fill}\"];\n"
        )
    };
    match state.kind {
        StateKind::Init => drawn_as("ellipse", "filled", INK, "#ffffff"),
        StateKind::Normal => drawn_as("box", "filled,rounded", STATE, STATE_WASH),
        StateKind::Exception => drawn_as("box", "filled", EXCEPTION, EXCEPTION_WASH),
    }
}

/// For the arrow's rows of one tone; nothing if it has none.
fn edge(arrow: &Arrow, tone: Tone, attributes: &str) -> String {
    let texts: Vec<&str> = arrow.rows.iter().filter(|row| row.tone == tone).map(|row| row.text.as_str()).collect();
    if texts.is_empty() {
        return String::new();
    }
    format!("  s{} -> s{} [label={}{attributes}];\n", arrow.from, arrow.to, quoted(texts.into_iter()))
}

/// Graphviz reads entities even in a plain label.
fn quoted<'l>(lines: impl Iterator<Item = &'l str>) -> String {
    let lines: Vec<String> =
        lines.map(|line| line.replace('\\', r"\\").replace('"', "\\\"").replace('&', "&amp;")).collect();
    format!("\"{}\"", lines.join(r"\n"))
}
