//! A machine as SVG. Colours are attributes, for any viewer; classes let the HTML report override them.

use firsthand_report::{escaped, printable};
use firsthand_testwriter::syntax::simple_name;

use super::diagram::{Arrow, Diagram, Row, Tone};
use super::layout::{LOOP_REACH, Layout, Link, Rect, Segment, lay_out};
use super::style::{EXCEPTION, EXCEPTION_WASH, GAP, GAP_INK, INK, MARK, RULE, SOFT, STATE, STATE_WASH};
use crate::model::{Machine, State, StateKind};

const MONO: &str = "JetBrains Mono, Menlo, Consolas, DejaVu Sans Mono, monospace";
const SANS: &str = "Inter, Segoe UI, Helvetica, Arial, sans-serif";
/// Of the monospaced font at 12 pixels.
const LETTER_WIDTH: f64 = 7.3;
const TITLE_LETTER_WIDTH: f64 = 8.6;
const FOOTER_LETTER_WIDTH: f64 = 6.6;
const ROW_HEIGHT: f64 = 17.0;
const MARGIN: f64 = 24.0;
const HEADING_HEIGHT: f64 = 40.0;
const MIN_WIDTH: f64 = 520.0;
const ARROWHEAD_LENGTH: f64 = 8.0;
const DASHES: &str = r#" stroke-dasharray="6 4""#;

pub fn svg(class: &str, machine: &Machine) -> String {
    let diagram = Diagram::of(machine);
    let box_sizes: Vec<Rect> = diagram.boxes.iter().map(|rows| size_with_padding(rows, 16.0, 9.0)).collect();
    let link = |arrow: &Arrow| Link { from: arrow.from, to: arrow.to, label: size_with_padding(&arrow.rows, 7.0, 3.0) };
    let layout = lay_out(&box_sizes, &diagram.arrows.iter().map(link).collect::<Vec<_>>());
    let body = body(machine, &diagram, &layout);

    let title = format!("{} by {}", simple_name(class), machine.title);
    let inner_width = layout.width.max(MIN_WIDTH).max(TITLE_LETTER_WIDTH * title.chars().count() as f64);
    let mut y = MARGIN + HEADING_HEIGHT + layout.height + 34.0;
    let mut footer = legend(y);
    y += 6.0;
    for sentence in &diagram.footer {
        for line in wrapped(sentence, (inner_width / FOOTER_LETTER_WIDTH) as usize) {
            y += ROW_HEIGHT;
            footer += &format!("<text x=\"{MARGIN}\" y=\"{y:.1}\">{}</text>\n", escaped(&line));
        }
    }

    let width = (inner_width + 2.0 * MARGIN).ceil();
    let height = (y + MARGIN - 6.0).ceil();
    let title = escaped(&printable(&title));
    let baseline = MARGIN + 12.0;
    let left = MARGIN + (inner_width - layout.width) / 2.0;
    let top = MARGIN + HEADING_HEIGHT;
    format!(
        r##"<!-- {MARK} -->
<svg xmlns="http://www.w3.org/2000/svg" class="machine" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="{SANS}" font-size="12">
<rect class="paper" width="{width}" height="{height}" fill="#fff"/>
<text class="strong" x="{MARGIN}" y="{baseline}" font-size="15" font-weight="600" fill="{INK}">{title}</text>
<g transform="translate({left:.1} {top})" font-family="{MONO}" text-anchor="middle" style="font-variant-ligatures:none">
{body}</g>
<g class="footer" fill="{SOFT}">
{footer}</g>
</svg>
"##
    )
}

/// Labels lie over arrows, and states over both.
fn body(machine: &Machine, diagram: &Diagram, layout: &Layout) -> String {
    let mut body = String::new();
    for (arrow, route) in diagram.arrows.iter().zip(&layout.routes) {
        let line = if route.is_empty() { Line::looping_at(&layout.boxes[arrow.from]) } else { Line::along(route) };
        body += &line.with_arrowhead(if arrow.is_gap { &GAP_STROKE } else { &TESTED_STROKE });
    }
    for (arrow, place) in diagram.arrows.iter().zip(&layout.labels) {
        let class = if arrow.is_gap { "label gap" } else { "label" };
        let stroke = if arrow.is_gap { GAP } else { RULE };
        body += &framed_rows(class, place, &format!(r##"rx="4" fill="#fff" stroke="{stroke}""##), &arrow.rows);
    }
    for ((state, rows), place) in machine.states.iter().zip(&diagram.boxes).zip(&layout.boxes) {
        body += &state_box(state, rows, place);
    }
    body
}

fn state_box(state: &State, rows: &[Row], place: &Rect) -> String {
    let dashes = if state.tested { "" } else { DASHES };
    let drawn_as = |class: &str, radius: f64, fill: &str, stroke: &str| {
        let attributes = format!(r#"rx="{radius}" fill="{fill}" stroke="{stroke}" stroke-width="1.6"{dashes}"#);
        framed_rows(class, place, &attributes, rows)
    };
    match state.kind {
        StateKind::Init => drawn_as("state init", place.height / 2.0, "#fff", INK),
        StateKind::Normal => drawn_as("state normal", 10.0, STATE_WASH, STATE),
        StateKind::Exception => drawn_as("state exception", 2.0, EXCEPTION_WASH, EXCEPTION),
    }
}

fn size_with_padding(rows: &[Row], sideways: f64, vertical: f64) -> Rect {
    // East Asian letters take two cells.
    let cells = |row: &Row| row.text.chars().map(|letter| if letter >= '\u{2e80}' { 2.0 } else { 1.0 }).sum::<f64>();
    let width = rows.iter().map(cells).fold(0.0, f64::max) * LETTER_WIDTH + 2.0 * sideways;
    Rect { width, height: rows.len() as f64 * ROW_HEIGHT + 2.0 * vertical, ..Rect::default() }
}

fn framed_rows(class: &str, place: &Rect, attributes: &str, rows: &[Row]) -> String {
    let Rect { x, y, width, height } = *place;
    let left = x - width / 2.0;
    let top = y - height / 2.0;
    let mut group = format!(
        r#"<g class="{class}"><rect x="{left:.1}" y="{top:.1}" width="{width:.1}" height="{height}" {attributes}/>"#
    );
    for (position, row) in rows.iter().enumerate() {
        let baseline = y + (position as f64 + 0.5 - rows.len() as f64 / 2.0) * ROW_HEIGHT + 4.2;
        group += &row_text(row, x, baseline);
    }
    group + "</g>\n"
}

fn row_text(row: &Row, x: f64, baseline: f64) -> String {
    let text = escaped(&row.text);
    let numbers = row.transitions.iter().map(usize::to_string).collect::<Vec<_>>().join(" ");
    let data = if numbers.is_empty() { String::new() } else { format!(r#" data-transitions="{numbers}""#) };
    let drawn_as = |class: &str, colour: &str, weight: &str| {
        format!(r#"<text class="{class}" x="{x:.1}" y="{baseline:.1}" fill="{colour}"{weight}{data}>{text}</text>"#)
    };
    match row.tone {
        Tone::Strong => drawn_as("strong", INK, r#" font-weight="700""#),
        Tone::Soft => drawn_as("soft", SOFT, ""),
        Tone::Tested => drawn_as("tested", INK, ""),
        Tone::Gap => drawn_as("gap", GAP_INK, ""),
    }
}

struct Stroke {
    class: &'static str,
    colour: &'static str,
    dashes: &'static str,
}

const TESTED_STROKE: Stroke = Stroke { class: "arrow", colour: SOFT, dashes: "" };
const GAP_STROKE: Stroke = Stroke { class: "arrow gap", colour: GAP, dashes: DASHES };

/// An arrow before it gets its head.
struct Line {
    /// In SVG's notation. It ends where the head starts.
    path: String,
    tip: Point,
    /// At the tip, with a length of 1.
    direction: Point,
}

struct Point {
    x: f64,
    y: f64,
}

impl Line {
    /// Curves lead from each vertical segment to the next.
    fn along(route: &[Segment]) -> Self {
        let first = route[0];
        let last = route[route.len() - 1];
        let down = (last.end_y - first.start_y).signum();
        let mut path = format!("M{:.1} {:.1}V{:.1}", first.x, first.start_y, first.end_y);
        for position in 1..route.len() {
            let previous = route[position - 1];
            let Segment { x, mut start_y, mut end_y } = route[position];
            if position + 1 == route.len() {
                end_y -= down * ARROWHEAD_LENGTH;
            }
            // The head may be longer than the last segment.
            if (end_y - start_y) * down < 0.0 {
                start_y = end_y;
            }
            let middle = f64::midpoint(previous.end_y, start_y);
            path += &format!("C{:.1} {middle:.1} {x:.1} {middle:.1} {x:.1} {start_y:.1}V{end_y:.1}", previous.x);
        }
        Self { path, tip: Point { x: last.x, y: last.end_y }, direction: Point { x: 0.0, y: down } }
    }

    /// On the right of a box.
    fn looping_at(state: &Rect) -> Self {
        let radius = 10.0;
        let side = state.x + state.width / 2.0;
        let top = state.y - radius;
        let bottom = state.y + radius;
        let turn = side + LOOP_REACH - radius;
        let end = side + ARROWHEAD_LENGTH;
        let path = format!("M{side:.1} {top:.1}H{turn:.1}A{radius} {radius} 0 0 1 {turn:.1} {bottom:.1}H{end:.1}");
        Self { path, tip: Point { x: side, y: bottom }, direction: Point { x: -1.0, y: 0.0 } }
    }

    fn with_arrowhead(&self, Stroke { class, colour, dashes }: &Stroke) -> String {
        let Self { path, tip, direction } = self;
        let corner = |sideways: f64| {
            let x = tip.x - ARROWHEAD_LENGTH * direction.x + sideways * direction.y;
            let y = tip.y - ARROWHEAD_LENGTH * direction.y + sideways * direction.x;
            format!("{x:.1},{y:.1}")
        };
        let head = format!("{:.1},{:.1} {} {}", tip.x, tip.y, corner(4.0), corner(-4.0));
        let line = format!(r#"<path d="{path}" fill="none" stroke="{colour}" stroke-width="1.4"{dashes}/>"#);
        format!("<g class=\"{class}\">{line}<polygon points=\"{head}\" fill=\"{colour}\"/></g>\n")
    }
}

fn legend(y: f64) -> String {
    let sample = |x: f64, Stroke { class, colour, dashes }: &Stroke| {
        format!(
            r#"<g class="{class}"><path d="M{} {:.1}h26" stroke="{colour}" stroke-width="1.4"{dashes}/></g>"#,
            MARGIN + x,
            y - 4.0
        )
    };
    let text = |x: f64, text: &str| format!("<text x=\"{}\" y=\"{y:.1}\">{text}</text>\n", MARGIN + x);
    let gap_text = format!(
        "<text class=\"gap\" x=\"{}\" y=\"{y:.1}\" fill=\"{GAP_INK}\">○ no test tries it</text>\n",
        MARGIN + 128.0
    );
    [
        sample(0.0, &TESTED_STROKE),
        text(32.0, "tested"),
        sample(96.0, &GAP_STROKE),
        gap_text,
        text(256.0, "?  the same call can also lead elsewhere"),
    ]
    .concat()
}

fn wrapped(sentence: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in sentence.split(' ') {
        match lines.last_mut() {
            Some(line) if line.chars().count() + word.chars().count() < width => *line += &format!(" {word}"),
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}
