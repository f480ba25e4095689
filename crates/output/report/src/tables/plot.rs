//! Box plots of ratios, as SVG.

use std::io::{self, Write};

use quick_xml::Writer;
use quick_xml::events::BytesText;

use crate::text::{escaped, xml_characters};

const LABEL_WIDTH: f64 = 130.0;
const AXIS_WIDTH: f64 = 300.0;
const ROW_HEIGHT: f64 = 30.0;
const MARGIN: f64 = 22.0;
/// In characters.
const MAX_LABEL: usize = 18;
/// As many as `page.css` has.
const COLOURS: usize = 6;

#[derive(Debug)]
pub struct Plot {
    pub title: String,
    pub boxes: Vec<Series>,
}

/// The values of one box.
#[derive(Debug)]
pub struct Series {
    pub label: String,
    /// Series with the same number have the same colour.
    pub colour: usize,
    /// From 0 to 1.
    pub values: Vec<f64>,
}

type Svg<'w> = Writer<&'w mut dyn Write>;

impl Plot {
    pub(super) fn write_html(&self, out: &mut dyn Write) -> io::Result<()> {
        let bottom = ROW_HEIGHT * self.boxes.len() as f64;
        let view_box = format!("0 0 {} {}", x_of(1.0) + MARGIN, bottom + MARGIN);
        write!(out, "<figure><figcaption>{}</figcaption>", escaped(&self.title))?;
        Svg::new(&mut *out)
            .create_element("svg")
            .with_attributes([("viewBox", &*view_box), ("role", "img"), ("aria-label", &xml_characters(&self.title))])
            .write_inner_content(|svg| {
                write_grid(svg, bottom)?;
                for (row, series) in self.boxes.iter().enumerate() {
                    write_series(svg, series, ROW_HEIGHT * (row as f64 + 0.5))?;
                }
                Ok(())
            })?;
        writeln!(out, "</figure>")
    }
}

fn x_of(ratio: f64) -> f64 {
    LABEL_WIDTH + AXIS_WIDTH * ratio
}

fn write_grid(svg: &mut Svg<'_>, bottom: f64) -> io::Result<()> {
    for percent in [0, 25, 50, 75, 100] {
        let x = x_of(f64::from(percent) / 100.0);
        write_shape(svg, "path", [("class", "grid"), ("d", &format!("M{x} 0V{bottom}"))])?;
        write_text(svg, "tick", x, bottom + 16.0, &format!("{percent}%"))?;
    }
    Ok(())
}

fn write_series(svg: &mut Svg<'_>, series: &Series, y: f64) -> io::Result<()> {
    write_text(svg, "label", LABEL_WIDTH - 10.0, y + 4.0, &shortened(&series.label))?;
    let Some(summary) = BoxSummary::of(&series.values) else { return Ok(()) };
    let tooltip = format!(
        "{}: median {:.1}%, half between {:.1}% and {:.1}%",
        escaped(&series.label),
        100.0 * summary.median,
        100.0 * summary.lower_quartile,
        100.0 * summary.upper_quartile
    );
    let class = format!("box c{}", series.colour % COLOURS);
    svg.create_element("g").with_attribute(("class", &*class)).write_inner_content(|svg| {
        svg.create_element("title").write_text_content(BytesText::from_escaped(&*tooltip))?;
        write_box(svg, &summary, y)
    })?;
    Ok(())
}

fn write_box(svg: &mut Svg<'_>, summary: &BoxSummary, y: f64) -> io::Result<()> {
    let left = x_of(summary.lower_quartile);
    let right = x_of(summary.upper_quartile);
    let top = y - 9.0;
    let lower_whisker = format!("M{:.1} {}v10m0-5H{left:.1}", x_of(summary.lower_whisker), y - 5.0);
    let upper_whisker = format!("M{right:.1} {y}H{:.1}m0-5v10", x_of(summary.upper_whisker));
    write_shape(svg, "path", [("d", &format!("{lower_whisker}{upper_whisker}"))])?;
    let width = format!("{:.1}", right - left);
    write_shape(
        svg,
        "rect",
        [("x", &format!("{left:.1}")), ("y", &top.to_string()), ("width", &width), ("height", "18")],
    )?;
    write_shape(svg, "path", [("class", "median"), ("d", &format!("M{:.1} {top}v18", x_of(summary.median)))])?;
    for &outlier in &summary.outliers {
        write_shape(svg, "circle", [("cx", &format!("{:.1}", x_of(outlier))), ("cy", &y.to_string()), ("r", "2.5")])?;
    }
    Ok(())
}

fn write_shape<const N: usize>(svg: &mut Svg<'_>, name: &str, attributes: [(&str, &str); N]) -> io::Result<()> {
    svg.create_element(name).with_attributes(attributes).write_empty()?;
    Ok(())
}

fn write_text(svg: &mut Svg<'_>, class: &str, x: f64, y: f64, text: &str) -> io::Result<()> {
    svg.create_element("text")
        .with_attributes([("class", class), ("x", &x.to_string()), ("y", &y.to_string())])
        .write_text_content(BytesText::from_escaped(escaped(text)))?;
    Ok(())
}

fn shortened(label: &str) -> String {
    if label.chars().count() <= MAX_LABEL {
        return label.to_owned();
    }
    String::from_iter(label.chars().take(MAX_LABEL - 1)) + "…"
}

/// Tukey's: the whiskers reach the last values within one and a half times the box's length.
#[derive(Debug, PartialEq)]
struct BoxSummary {
    lower_whisker: f64,
    lower_quartile: f64,
    median: f64,
    upper_quartile: f64,
    upper_whisker: f64,
    outliers: Vec<f64>,
}

impl BoxSummary {
    fn of(values: &[f64]) -> Option<Self> {
        if values.is_empty() {
            return None;
        }
        let mut sorted = values.to_vec();
        sorted.sort_by(f64::total_cmp);
        let lower_quartile = quantile(&sorted, 0.25);
        let upper_quartile = quantile(&sorted, 0.75);
        let margin = 1.5 * (upper_quartile - lower_quartile);
        let fences = lower_quartile - margin..=upper_quartile + margin;
        Some(Self {
            lower_whisker: *sorted.iter().find(|value| fences.contains(*value))?,
            lower_quartile,
            median: quantile(&sorted, 0.5),
            upper_quartile,
            upper_whisker: *sorted.iter().rfind(|value| fences.contains(*value))?,
            outliers: sorted.iter().copied().filter(|value| !fences.contains(value)).collect(),
        })
    }
}

/// Interpolated as R and spreadsheets do by default. `statrs` has only another estimate (R's type 8).
fn quantile(sorted: &[f64], share: f64) -> f64 {
    let position = share * (sorted.len() - 1) as f64;
    let below = sorted[position.floor() as usize];
    let above = sorted[position.ceil() as usize];
    below + (above - below) * position.fract()
}

#[cfg(test)]
mod tests {
    use super::BoxSummary;

    #[test]
    fn quartiles_are_interpolated_and_far_values_stand_apart() {
        let expected = BoxSummary {
            lower_whisker: 0.625,
            lower_quartile: 0.65625,
            median: 0.75,
            upper_quartile: 0.84375,
            upper_whisker: 1.0,
            outliers: vec![0.0],
        };
        assert_eq!(BoxSummary::of(&[1.0, 0.0, 0.75, 0.875, 0.625, 0.75]), Some(expected));
        assert_eq!(BoxSummary::of(&[]), None);
    }
}
