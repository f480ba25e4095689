//! A machine as SVG. Colours are attributes, for any viewer; classes let the HTML report override them.

use firsthand_report::printable;
use firsthand_testwriter::syntax::simple_name;

use firsthand_report::escaped;

use super::diagram::{Diagram, Row, Tone};
use super::layout::{LOOP_REACH, Link, Rect, lay_out};
use super::*;
use crate::{Machine, StateKind};

const MONO: &str = "JetBrains Mono, Menlo, Consolas, DejaVu Sans Mono, monospace";
const SANS: &str = "Inter, Segoe UI, Helvetica, Arial, sans-serif";
/// Of a letter of the monospaced font at 12 pixels.
const LETTER: f64 = 7.3;
const ROW: f64 = 17.0;
const MARGIN: f64 = 24.0;
const HEADING: f64 = 40.0;
const MIN_WIDTH: f64 = 520.0;
const HEAD: f64 = 8.0;
const DASHES: &str = r#" stroke-dasharray="6 4""#;

pub fn svg(class: &str, machine: &Machine) -> String {
    let diagram = Diagram::of(machine);
    let sizes: Vec<_> = diagram.boxes.iter().map(|rows| size(rows, 16.0, 9.0)).collect();
    let links: Vec<_> =
        diagram.arrows.iter().map(|it| Link { from: it.from, to: it.to, label: size(&it.rows, 7.0, 3.0) }).collect();
    let layout = lay_out(&sizes, &links);
    let mut body = String::new();

    for (arrow, route) in diagram.arrows.iter().zip(&layout.routes) {
        let (path, [x, y], [dx, dy]) = if route.is_empty() { ear(&layout.boxes[arrow.from]) } else { along(route) };
        let (class, colour, dashes) = if arrow.is_gap { ("arrow gap", GAP, DASHES) } else { ("arrow", SOFT, "") };
        let corner = |side: f64| format!("{:.1},{:.1}", x - HEAD * dx + side * dy, y - HEAD * dy + side * dx);
        let head = format!("{x:.1},{y:.1} {} {}", corner(4.0), corner(-4.0));
        body += &format!(
            r#"<g class="{class}"><path d="{path}" fill="none" stroke="{colour}" stroke-width="1.4"{dashes}/><polygon points="{head}" fill="{colour}"/></g>"#
        );
        body.push('\n');
    }
    for (arrow, label) in diagram.arrows.iter().zip(&layout.labels) {
        let (class, stroke) = if arrow.is_gap { ("label gap", GAP) } else { ("label", RULE) };
        body += &framed(class, label, &format!(r##"rx="4" fill="#fff" stroke="{stroke}""##), &arrow.rows);
    }
    for ((state, rows), place) in machine.states.iter().zip(&diagram.boxes).zip(&layout.boxes) {
        let (kind, radius, fill, stroke) = match state.kind {
            StateKind::Init => ("init", place.height / 2.0, "#fff", INK),
            StateKind::Normal => ("normal", 10.0, STATE_WASH, STATE),
            StateKind::Exception => ("exception", 2.0, EXCEPTION_WASH, EXCEPTION),
        };
        let look = format!(
            r#"rx="{radius}" fill="{fill}" stroke="{stroke}" stroke-width="1.6"{}"#,
            if state.tested { "" } else { DASHES }
        );
        body += &framed(&format!("state {kind}"), place, &look, rows);
    }

    let title = format!("{} by {}", simple_name(class), machine.title);
    let inner = layout.width.max(MIN_WIDTH).max(8.6 * title.chars().count() as f64);
    let mut y = MARGIN + HEADING + layout.height + 34.0;
    let mut footer = legend(y);
    y += 6.0;
    for line in diagram.footer.iter().flat_map(|sentence| wrapped(sentence, (inner / 6.6) as usize)) {
        y += ROW;
        footer += &format!("<text x=\"{MARGIN}\" y=\"{y:.1}\">{}</text>\n", escaped(&line));
    }
    let (width, height, title) =
        ((inner + 2.0 * MARGIN).ceil(), (y + MARGIN - 6.0).ceil(), escaped(&printable(&title)));
    let (left, top) = (MARGIN + (inner - layout.width) / 2.0, MARGIN + HEADING);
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
"##,
        baseline = MARGIN + 12.0
    )
}

fn size(rows: &[Row], side: f64, top: f64) -> Rect {
    // East Asian letters take two cells.
    let cells = |row: &Row| row.text.chars().map(|letter| if letter >= '\u{2e80}' { 2.0 } else { 1.0 }).sum::<f64>();
    let width = rows.iter().map(cells).fold(0.0, f64::max) * LETTER + 2.0 * side;
    Rect { width, height: rows.len() as f64 * ROW + 2.0 * top, ..Rect::default() }
}

fn framed(class: &str, place: &Rect, look: &str, rows: &[Row]) -> String {
    let Rect { x, y, width, height } = place;
    let (left, top) = (x - width / 2.0, y - height / 2.0);
    let mut group =
        format!(r#"<g class="{class}"><rect x="{left:.1}" y="{top:.1}" width="{width:.1}" height="{height}" {look}/>"#);
    for (at, row) in rows.iter().enumerate() {
        let (class, colour, weight) = match row.tone {
            Tone::Strong => ("strong", INK, r#" font-weight="700""#),
            Tone::Soft => ("soft", SOFT, ""),
            Tone::Tested => ("tested", INK, ""),
            Tone::Gap => ("gap", GAP_INK, ""),
        };
        let numbers = Vec::from_iter(row.transitions.iter().map(usize::to_string)).join(" ");
        let data = if numbers.is_empty() { numbers } else { format!(r#" data-transitions="{numbers}""#) };
        let baseline = y + (at as f64 + 0.5 - rows.len() as f64 / 2.0) * ROW + 4.2;
        group += &format!(
            r#"<text class="{class}" x="{x:.1}" y="{baseline:.1}" fill="{colour}"{weight}{data}>{}</text>"#,
            escaped(&row.text)
        );
    }
    group + "</g>\n"
}

/// The path, the tip of its head, and the direction there.
fn along(route: &[[f64; 3]]) -> (String, [f64; 2], [f64; 2]) {
    let (first, last) = (route[0], route[route.len() - 1]);
    let down = (last[2] - first[1]).signum();
    let (mut path, mut at) = (format!("M{:.1} {:.1}V{:.1}", first[0], first[1], first[2]), first);
    for (number, &[x, enter, leave]) in route.iter().enumerate().skip(1) {
        // The line ends straight, where its head starts.
        let leave = if number + 1 == route.len() { leave - down * HEAD } else { leave };
        let enter = if (leave - enter) * down < 0.0 { leave } else { enter };
        let middle = f64::midpoint(at[2], enter);
        path += &format!("C{:.1} {middle:.1} {x:.1} {middle:.1} {x:.1} {enter:.1}V{leave:.1}", at[0]);
        at = [x, enter, leave];
    }
    (path, [last[0], last[2]], [0.0, down])
}

/// Likewise, for a loop on the right of a box.
fn ear(own: &Rect) -> (String, [f64; 2], [f64; 2]) {
    let (x, top, bottom, radius) = (own.x + own.width / 2.0, own.y - 10.0, own.y + 10.0, 10.0);
    let path = format!(
        "M{x:.1} {top:.1}H{:.1}A{radius} {radius} 0 0 1 {0:.1} {bottom:.1}H{:.1}",
        x + LOOP_REACH - radius,
        x + HEAD
    );
    (path, [x, bottom], [-1.0, 0.0])
}

fn legend(y: f64) -> String {
    let line = |x: f64, class: &str, colour: &str, dashes: &str| {
        format!(
            r#"<g class="{class}"><path d="M{} {:.1}h26" stroke="{colour}" stroke-width="1.4"{dashes}/></g>"#,
            MARGIN + x,
            y - 4.0
        )
    };
    let text = |x: f64, text: &str| format!("<text x=\"{}\" y=\"{y:.1}\">{text}</text>\n", MARGIN + x);
    let gap = format!(
        "<text class=\"gap\" x=\"{}\" y=\"{y:.1}\" fill=\"{GAP_INK}\">○ no test tries it</text>\n",
        MARGIN + 128.0
    );
    [
        line(0.0, "arrow", SOFT, ""),
        text(32.0, "tested"),
        line(96.0, "arrow gap", GAP, DASHES),
        gap,
        text(256.0, "?  the same call can also lead elsewhere"),
    ]
    .concat()
}

fn wrapped(sentence: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in sentence.split(' ') {
        match lines.last_mut().filter(|line| line.chars().count() + word.chars().count() < width) {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(word.to_owned()),
        }
    }
    lines
}
