//! Numbers, characters and texts: small ones, those that the code mentions, and those that runs have shown.

use fastrand::Rng;
use firsthand_sequences::{Type, Value};
use firsthand_testwriter::syntax::STRING;
use regex_syntax::hir::{Class, Hir, HirKind};

use crate::code::{Constants, fraction};

/// Of each kind that is learned. A new one then takes the place of an old one.
const MAX_LEARNED: usize = 64;
const MAX_TEXT: usize = 80;
const WORDS: [&str; 6] = ["a", "b", "c", "d", "e", "f"];
const ODD_TEXTS: [&str; 12] = ["", "", " ", "abc", "A", "0", "1", "-1", "1.5", "a b", "a,b", "true"];
const LETTERS: &str = "abzAZ019 -+.,:;/_()[]{}\"'\\\t\n=&%#\u{e9}";

#[derive(Debug, Default)]
pub struct Literals {
    numbers: Vec<f64>,
    texts: Vec<String>,
    /// The punctuation among the numbers, which is how a class file has characters.
    marks: Vec<char>,
    patterns: Vec<Hir>,
    learned_numbers: Vec<f64>,
    learned_texts: Vec<String>,
}

impl Literals {
    pub fn new(constants: &Constants) -> Self {
        let parse = |pattern: &String| {
            regex_syntax::ParserBuilder::new().unicode(false).utf8(false).build().parse(pattern).ok()
        };
        Self {
            numbers: constants.numbers.iter().filter_map(|it| it.parse().ok()).collect(),
            texts: constants.texts.iter().cloned().collect(),
            marks: constants
                .numbers
                .iter()
                .filter_map(|it| it.parse::<u8>().ok())
                .map(char::from)
                .filter(char::is_ascii_punctuation)
                .chain([' ', ','])
                .collect(),
            patterns: constants.patterns.iter().filter_map(parse).collect(),
            ..Self::default()
        }
    }

    pub fn learn_number(&mut self, number: f64, rng: &mut Rng) {
        learn(&mut self.learned_numbers, number, rng);
    }

    pub fn learn_text(&mut self, text: &str, rng: &mut Rng) {
        learn(&mut self.learned_texts, text.to_owned(), rng);
    }

    /// `class` is a primitive type, a box or `String`. An element is only told from others, so it can be plain.
    pub fn fresh(&self, class: &str, is_element: bool, rng: &mut Rng) -> Value {
        match Type::box_of(class) {
            None if is_element && rng.u8(..10) > 0 => {
                text(WORDS[rng.usize(..WORDS.len()).min(rng.usize(..WORDS.len()))])
            }
            None => text(&self.text(rng)),
            Some(class @ "java.lang.Boolean") => Value::Literal(class.to_owned(), rng.bool().to_string()),
            Some(class @ "java.lang.Character") => Value::Literal(class.to_owned(), self.letter(rng).to_string()),
            Some(class) if is_element && rng.u8(..10) > 0 => number(class, rng.u8(..5).into()),
            Some(class) => number(class, self.number(class, rng)),
        }
    }

    fn number(&self, class: &str, rng: &mut Rng) -> f64 {
        let is_fraction = is_fraction(class);
        let sign = if rng.u8(..4) == 0 { -1.0 } else { 1.0 };
        let near = |known: &[f64], rng: &mut Rng| {
            rng.choice(known).map(|it| it + [0.0, 0.0, 0.0, 1.0, -1.0][rng.usize(..5)]).unwrap_or(1.0)
        };
        match rng.u8(..100) {
            0..25 => rng.u8(..4).into(),
            25..45 => rng.u8(1..13).into(),
            45..51 => -f64::from(rng.u8(1..4).min(rng.u8(1..4))),
            51..66 => sign * near(&self.numbers, rng),
            66..74 => near(&self.learned_numbers, rng),
            74..84 if is_fraction => f64::from(rng.i16(-40..41)) / 4.0,
            74..84 => sign * f64::from(rng.u8(..64)),
            84..92 if is_fraction => f64::from(rng.i16(-20..21)) * 10.0,
            84..92 => rng.u16(1900..2100).into(),
            92..97 => (sign * 10f64.powf(rng.f64() * if class == "java.lang.Long" { 13.0 } else { 6.0 })).round(),
            97 if is_fraction => f64::NAN,
            _ => sign * f64::INFINITY,
        }
    }

    fn letter(&self, rng: &mut Rng) -> char {
        let mentioned = rng.choice(&self.numbers).filter(|it| (9.0..127.0).contains(*it) && rng.bool());
        mentioned
            .map(|it| *it as u8 as char)
            .or_else(|| LETTERS.chars().nth(rng.usize(..LETTERS.chars().count())))
            .unwrap_or('a')
    }

    fn text(&self, rng: &mut Rng) -> String {
        let chosen = match rng.u8(..100) {
            0..40 if !self.patterns.is_empty() => {
                let mut sample = String::new();
                add_sample(&self.patterns[rng.usize(..self.patterns.len())], &mut sample, rng);
                Some(sample)
            }
            0..25 | 40..55 => rng.choice(&self.texts).cloned(),
            55..75 => rng.choice(&self.learned_texts).cloned(),
            75..87 => Some((0..rng.u8(2..7)).map(|_| self.token(rng)).collect()),
            _ => None,
        };
        let plain =
            |rng: &mut Rng| if rng.bool() { WORDS[rng.usize(..3)] } else { ODD_TEXTS[rng.usize(..ODD_TEXTS.len())] };
        chosen.unwrap_or_else(|| plain(rng).to_owned())
    }

    /// A piece of what a parser may read.
    fn token(&self, rng: &mut Rng) -> String {
        let token = match rng.u8(..10) {
            0..3 => rng.choice(&self.texts).cloned(),
            3..6 => rng.choice(&self.marks).map(char::to_string),
            _ => None,
        };
        token.unwrap_or_else(|| format!("{}{}", [" ", ""][rng.usize(..2)], rng.u8(..10)))
    }

    /// A value near this one.
    pub fn nearby(&self, class: &str, old: &str, rng: &mut Rng) -> Value {
        match (class, old.parse::<f64>()) {
            (STRING, _) => {
                let mut letters = Vec::from_iter(old.chars());
                let at = rng.usize(..=letters.len());
                let end = letters.len().min(at + 1);
                let piece = match rng.u8(..13) {
                    8..10 => Some((at..at, self.token(rng))),
                    10.. => Some((letters.len()..letters.len(), (0..rng.u8(1..4)).map(|_| self.token(rng)).collect())),
                    0 | 1 => Some((at..end, String::new())),
                    2 => Some((at..end, self.letter(rng).to_string())),
                    3 => Some((at..at, self.letter(rng).to_string())),
                    4 => Some((at..at, self.text(rng))),
                    5 => Some((letters.len()..letters.len(), self.text(rng))),
                    6 => Some((at..end, rng.u8(..40).to_string())),
                    _ => Some((at..letters.len(), String::new())),
                };
                piece.into_iter().for_each(|(range, piece)| drop(letters.splice(range, piece.chars())));
                text(&String::from_iter(letters))
            }
            ("java.lang.Boolean", _) => Value::Literal(class.to_owned(), (old != "true").to_string()),
            ("java.lang.Character", _) | (_, Err(_)) => self.fresh(class, false, rng),
            (_, Ok(old)) => {
                let sign = if rng.bool() { 1.0 } else { -1.0 };
                number(
                    class,
                    match rng.u8(..10) {
                        0..3 => old + sign,
                        3..5 => old + sign * f64::from(rng.u8(2..20)),
                        5 => old + sign * f64::from(1 << rng.u8(..12)),
                        6 => -old,
                        7 => old * [2.0, 0.5, 10.0, 0.1][rng.usize(..4)],
                        _ if is_fraction(class) => old + sign * [0.5, 0.25, 0.1, 0.01][rng.usize(..4)],
                        _ => old + sign * 2.0,
                    },
                )
            }
        }
    }
}

fn learn<T: PartialEq>(known: &mut Vec<T>, new: T, rng: &mut Rng) {
    match known.len() {
        _ if known.contains(&new) => {}
        MAX_LEARNED => known[rng.usize(..MAX_LEARNED)] = new,
        _ => known.push(new),
    }
}

fn is_fraction(class: &str) -> bool {
    matches!(class, "java.lang.Double" | "java.lang.Float")
}

pub fn text(text: &str) -> Value {
    Value::Literal(STRING.to_owned(), text.chars().take(MAX_TEXT).collect())
}

/// The nearest value that the box has. A fraction keeps only as many digits as a reader can take in.
pub fn number(class: &str, value: f64) -> Value {
    let short = if value.abs() < 1e6 && value.abs() > 1e-4 { (value * 1e8).round() / 1e8 } else { value };
    let text = match class {
        "java.lang.Double" => fraction(short),
        "java.lang.Float" => fraction(short as f32),
        "java.lang.Long" => (value as i64).to_string(),
        "java.lang.Short" => (value as i16).to_string(),
        "java.lang.Byte" => (value as i8).to_string(),
        "java.lang.Character" => char::from_u32((value as u16).into()).unwrap_or('a').to_string(),
        _ => (value as i32).to_string(),
    };
    Value::Literal(class.to_owned(), text)
}

/// Appends a short text that matches.
fn add_sample(pattern: &Hir, sample: &mut String, rng: &mut Rng) {
    match pattern.kind() {
        _ if sample.len() > MAX_TEXT => {}
        HirKind::Empty | HirKind::Look(_) => {}
        HirKind::Literal(literal) => sample.push_str(&String::from_utf8_lossy(&literal.0)),
        HirKind::Class(class) => {
            let has = |letter: &u8| match class {
                Class::Bytes(all) => all.iter().any(|it| (it.start()..=it.end()).contains(letter)),
                Class::Unicode(all) => all.iter().any(|it| (it.start()..=it.end()).contains(&char::from(*letter))),
            };
            sample.extend(rng.choice(Vec::from_iter((b' '..=b'~').filter(has))).map(char::from));
        }
        HirKind::Repetition(repeated) => {
            let more = if rng.u8(..16) == 0 { 12 } else { 2 };
            let most = repeated.max.unwrap_or(u32::MAX).min(repeated.min.saturating_add(more));
            (0..rng.u32(repeated.min..=most).min(MAX_TEXT as u32)).for_each(|_| add_sample(&repeated.sub, sample, rng));
        }
        HirKind::Capture(group) => add_sample(&group.sub, sample, rng),
        HirKind::Concat(parts) => parts.iter().for_each(|part| add_sample(part, sample, rng)),
        HirKind::Alternation(ways) => add_sample(&ways[rng.usize(..ways.len())], sample, rng),
    }
}
