//! Box plots of ratios, as SVG.

use crate::text::escaped;

const LABELS: f64 = 130.0;
const WIDTH: f64 = 300.0;
const ROW: f64 = 30.0;
const MAX_LABEL: usize = 18;
const COLOURS: usize = 6;

#[derive(Debug)]
pub struct Plot {
    pub title: String,
    /// Each with its label, the number of its colour, and its values from 0 to 1.
    pub boxes: Vec<(String, usize, Vec<f64>)>,
}

/// Tukey's: the whiskers reach the last values within one and a half times the box's length.
#[derive(Debug, PartialEq)]
struct Summary {
    quartiles: [f64; 3],
    whiskers: [f64; 2],
    outliers: Vec<f64>,
}

impl Summary {
    fn of(values: &[f64]) -> Option<Self> {
        let (mut sorted, last) = (values.to_vec(), values.len().checked_sub(1)? as f64);
        sorted.sort_by(f64::total_cmp);
        let quartiles = [0.25, 0.5, 0.75].map(|share| {
            let (below, above) = (sorted[(share * last).floor() as usize], sorted[(share * last).ceil() as usize]);
            below + (above - below) * (share * last).fract()
        });
        let reach = 1.5 * (quartiles[2] - quartiles[0]);
        let (within, outliers): (Vec<_>, _) =
            sorted.iter().partition(|it| (quartiles[0] - reach..=quartiles[2] + reach).contains(*it));
        Some(Self { quartiles, whiskers: [*within.first()?, *within.last()?], outliers })
    }
}

impl Plot {
    pub(super) fn html(&self) -> String {
        let (x, bottom) = (|ratio: f64| LABELS + WIDTH * ratio, ROW * self.boxes.len() as f64);
        let mut marks = String::new();
        for percent in [0, 25, 50, 75, 100] {
            let at = x(f64::from(percent) / 100.0);
            marks += &format!(
                r#"<path class="grid" d="M{at} 0V{bottom}"/><text class="tick" x="{at}" y="{}">{percent}%</text>"#,
                bottom + 16.0
            );
        }
        for (row, (label, colour, values)) in self.boxes.iter().enumerate() {
            let y = ROW * (row as f64 + 0.5);
            let short = if label.chars().count() > MAX_LABEL {
                String::from_iter(label.chars().take(MAX_LABEL - 1)) + "…"
            } else {
                label.clone()
            };
            marks +=
                &format!(r#"<text class="label" x="{}" y="{}">{}</text>"#, LABELS - 10.0, y + 4.0, escaped(&short));
            let Some(Summary { quartiles, whiskers, outliers }) = Summary::of(values) else { continue };
            let [first, middle, third] = quartiles.map(|it| format!("{:.1}%", 100.0 * it));
            marks += &format!(
                r#"<g class="box c{}"><title>{}: median {middle}, half between {first} and {third}</title>"#,
                colour % COLOURS,
                escaped(label)
            );
            let ([first, middle, third], [low, high]) = (quartiles.map(x), whiskers.map(x));
            marks += &format!(r#"<path d="M{low:.1} {}v10m0-5H{first:.1}M{third:.1} {y}H{high:.1}m0-5v10"/>"#, y - 5.0);
            marks += &format!(
                r#"<rect x="{first:.1}" y="{}" width="{:.1}" height="18"/><path class="median" d="M{middle:.1} {}v18"/>"#,
                y - 9.0,
                third - first,
                y - 9.0
            );
            marks.extend(outliers.iter().map(|it| format!(r#"<circle cx="{:.1}" cy="{y}" r="2.5"/>"#, x(*it))));
            marks += "</g>";
        }
        let (title, size) = (escaped(&self.title), format!("0 0 {} {}", x(1.0) + 22.0, bottom + 22.0));
        format!(
            "<figure><figcaption>{title}</figcaption><svg viewBox=\"{size}\" role=\"img\" aria-label=\"{title}\">{marks}</svg></figure>\n"
        )
    }
}

#[cfg(test)]
mod tests {
    use super::Summary;

    #[test]
    fn quartiles_are_interpolated_and_far_values_stand_apart() {
        let summary = Summary::of(&[1.0, 0.0, 0.75, 0.875, 0.625, 0.75]);
        assert_eq!(
            summary,
            Some(Summary { quartiles: [0.65625, 0.75, 0.84375], whiskers: [0.625, 1.0], outliers: vec![0.0] })
        );
        assert_eq!(Summary::of(&[]), None);
    }
}
