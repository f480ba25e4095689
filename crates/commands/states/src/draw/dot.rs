//! A machine in Graphviz's language, with the same content as its SVG.

use firsthand_report::printable;
use firsthand_testwriter::syntax::simple_name;

use super::diagram::{Diagram, Row, Tone};
use super::*;
use crate::{Machine, StateKind};

pub fn dot(class: &str, machine: &Machine) -> String {
    let diagram = Diagram::of(machine);
    let title = printable(&format!("{} by {}", simple_name(class), machine.title)).into_owned();
    let legend = "Dashed, ○: no test tries it. ?: the same call can also lead elsewhere.";
    let caption = quoted([&*title, legend].into_iter().chain(diagram.footer.iter().map(String::as_str)));
    let mut text = format!(
        "// {MARK}\ndigraph states {{\n  label={caption};\n  node [fontname=\"monospace\"];\n  edge [fontname=\"monospace\"];\n"
    );
    for (at, (state, rows)) in machine.states.iter().zip(&diagram.boxes).enumerate() {
        let (shape, style, colour, fill) = match state.kind {
            StateKind::Init => ("ellipse", "filled", INK, "#ffffff"),
            StateKind::Normal => ("box", "filled,rounded", STATE, STATE_WASH),
            StateKind::Exception => ("box", "filled", EXCEPTION, EXCEPTION_WASH),
        };
        let (label, dashed) = (quoted(rows.iter().map(|row| &*row.text)), if state.tested { "" } else { ",dashed" });
        text += &format!(
            "  s{at} [label={label}, shape={shape}, style=\"{style}{dashed}\", color=\"{colour}\", fillcolor=\"{fill}\"];\n"
        );
    }
    for arrow in &diagram.arrows {
        let (gaps, tested): (Vec<&Row>, Vec<&Row>) = arrow.rows.iter().partition(|row| row.tone == Tone::Gap);
        for (rows, look) in
            [(tested, String::new()), (gaps, format!(", style=dashed, color=\"{GAP}\", fontcolor=\"{GAP_INK}\""))]
        {
            if !rows.is_empty() {
                text += &format!(
                    "  s{} -> s{} [label={}{look}];\n",
                    arrow.from,
                    arrow.to,
                    quoted(rows.iter().map(|row| &*row.text))
                );
            }
        }
    }
    text + "}\n"
}

/// Graphviz reads entities even in a plain label.
fn quoted<'l>(lines: impl Iterator<Item = &'l str>) -> String {
    let lines = lines.map(|line| line.replace('\\', r"\\").replace('"', "\\\"").replace('&', "&amp;"));
    format!("\"{}\"", Vec::from_iter(lines).join(r"\n"))
}
