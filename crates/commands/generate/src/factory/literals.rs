//! Numbers, characters and texts: small ones, those that the code mentions, and those that executions have shown.

use fastrand::Rng;
use firsthand_sequences::{Type, Value};
use firsthand_testwriter::syntax::STRING;
use regex_syntax::ParserBuilder;
use regex_syntax::hir::{Class, Hir, HirKind};

use super::weighted::pick;
use crate::seeding::{Constants, java_decimal};

/// Of each kind that is learned. A new one then takes the place of an old one.
const MAX_LEARNED: usize = 64;
const MAX_TEXT_LENGTH: usize = 80;
const WORDS: [&str; 6] = ["a", "b", "c", "d", "e", "f"];
const ODD_TEXTS: [&str; 12] = ["", "", " ", "abc", "A", "0", "1", "-1", "1.5", "a b", "a,b", "true"];
const CHARACTERS: &str = "abzAZ019 -+.,:;/_()[]{}\"'\\\t\n=&%#\u{e9}";
const BOOLEAN: &str = "java.lang.Boolean";
const CHARACTER: &str = "java.lang.Character";

#[derive(Debug)]
pub struct LiteralPool {
    numbers: Vec<f64>,
    texts: Vec<String>,
    /// The punctuation among the numbers, which is how a class file has characters.
    punctuation: Vec<char>,
    patterns: Vec<Hir>,
    learned_numbers: Vec<f64>,
    learned_texts: Vec<String>,
}

impl LiteralPool {
    pub fn new(constants: &Constants) -> Self {
        let bytes = constants.numbers.iter().filter_map(|number| number.parse::<u8>().ok());
        let mut punctuation: Vec<char> = bytes.map(char::from).filter(char::is_ascii_punctuation).collect();
        punctuation.extend([' ', ',']);
        let parse = |pattern: &String| ParserBuilder::new().unicode(false).utf8(false).build().parse(pattern).ok();
        Self {
            numbers: constants.numbers.iter().filter_map(|number| number.parse().ok()).collect(),
            texts: constants.texts.iter().cloned().collect(),
            punctuation,
            patterns: constants.patterns.iter().filter_map(parse).collect(),
            learned_numbers: Vec::new(),
            learned_texts: Vec::new(),
        }
    }

    pub fn learn_number(&mut self, number: f64, rng: &mut Rng) {
        learn(&mut self.learned_numbers, number, rng);
    }

    pub fn learn_text(&mut self, text: &str, rng: &mut Rng) {
        learn(&mut self.learned_texts, text.to_owned(), rng);
    }

    /// `class` is a primitive type, a box or `String`. An element is only told from others, so it can be plain.
    pub fn random(&self, class: &str, is_element: bool, rng: &mut Rng) -> Value {
        match Type::box_of(class) {
            None if is_element && rng.u8(..10) > 0 => {
                let early_word = rng.usize(..WORDS.len()).min(rng.usize(..WORDS.len()));
                string_literal(WORDS[early_word])
            }
            None => string_literal(&self.random_text(rng)),
            Some(BOOLEAN) => Value::literal(BOOLEAN, rng.bool()),
            Some(CHARACTER) => Value::literal(CHARACTER, self.random_char(rng)),
            Some(class) if is_element && rng.u8(..10) > 0 => number_literal(class, rng.u8(..5).into()),
            Some(class) => number_literal(class, self.random_number(class, rng)),
        }
    }

    fn random_number(&self, class: &str, rng: &mut Rng) -> f64 {
        let is_floating = is_floating_point(class);
        let sign = if rng.u8(..4) == 0 { -1.0 } else { 1.0 };
        let max_digits = if class == "java.lang.Long" { 13.0 } else { 6.0 };
        match rng.u8(..100) {
            0..25 => rng.u8(..4).into(),
            25..45 => rng.u8(1..13).into(),
            45..51 => -f64::from(rng.u8(1..4).min(rng.u8(1..4))),
            51..66 => sign * near_one_of(&self.numbers, rng),
            66..74 => near_one_of(&self.learned_numbers, rng),
            74..84 if is_floating => f64::from(rng.i16(-40..41)) / 4.0,
            74..84 => sign * f64::from(rng.u8(..64)),
            84..92 if is_floating => f64::from(rng.i16(-20..21)) * 10.0,
            // A year.
            84..92 => rng.u16(1900..2100).into(),
            92..97 => (sign * 10f64.powf(rng.f64() * max_digits)).round(),
            97 if is_floating => f64::NAN,
            _ => sign * f64::INFINITY,
        }
    }

    fn random_char(&self, rng: &mut Rng) -> char {
        if let Some(code) = rng.choice(&self.numbers)
            && (9.0..127.0).contains(code)
            && rng.bool()
        {
            return char::from(*code as u8);
        }
        CHARACTERS.chars().nth(rng.usize(..CHARACTERS.chars().count())).unwrap_or('a')
    }

    fn random_text(&self, rng: &mut Rng) -> String {
        let text = match rng.u8(..100) {
            0..40 if !self.patterns.is_empty() => {
                let mut sample = String::new();
                append_match(&self.patterns[rng.usize(..self.patterns.len())], &mut sample, rng);
                Some(sample)
            }
            0..25 | 40..55 => rng.choice(&self.texts).cloned(),
            55..75 => rng.choice(&self.learned_texts).cloned(),
            75..87 => Some(self.tokens(rng.u8(2..7), rng)),
            _ => None,
        };
        match text {
            Some(text) => text,
            None if rng.bool() => pick(&WORDS[..3], rng).to_owned(),
            None => pick(&ODD_TEXTS, rng).to_owned(),
        }
    }

    /// Pieces of what a parser may read.
    fn tokens(&self, count: u8, rng: &mut Rng) -> String {
        (0..count).map(|_| self.token(rng)).collect()
    }

    fn token(&self, rng: &mut Rng) -> String {
        let token = match rng.u8(..10) {
            0..3 => rng.choice(&self.texts).cloned(),
            3..6 => rng.choice(&self.punctuation).map(char::to_string),
            _ => None,
        };
        token.unwrap_or_else(|| format!("{}{}", pick(&[" ", ""], rng), rng.u8(..10)))
    }

    /// A value near the literal with this class and text.
    pub fn neighbour(&self, class: &str, old: &str, rng: &mut Rng) -> Value {
        match (class, old.parse::<f64>()) {
            (STRING, _) => string_literal(&self.edited_text(old, rng)),
            (BOOLEAN, _) => Value::literal(BOOLEAN, old != "true"),
            (CHARACTER, _) | (_, Err(_)) => self.random(class, false, rng),
            (_, Ok(old)) => number_literal(class, nearby_number(class, old, rng)),
        }
    }

    fn edited_text(&self, old: &str, rng: &mut Rng) -> String {
        let letters: Vec<char> = old.chars().collect();
        let position = rng.usize(..=letters.len());
        let head: String = letters[..position].iter().collect();
        let tail: String = letters[position..].iter().collect();
        let shorter_tail: String = tail.chars().skip(1).collect();
        match rng.u8(..13) {
            0 | 1 => format!("{head}{shorter_tail}"),
            2 => format!("{head}{}{shorter_tail}", self.random_char(rng)),
            3 => format!("{head}{}{tail}", self.random_char(rng)),
            4 => format!("{head}{}{tail}", self.random_text(rng)),
            5 => format!("{old}{}", self.random_text(rng)),
            6 => format!("{head}{}{shorter_tail}", rng.u8(..40)),
            7 => head,
            8 | 9 => format!("{head}{}{tail}", self.token(rng)),
            _ => format!("{old}{}", self.tokens(rng.u8(1..4), rng)),
        }
    }
}

fn learn<T: PartialEq>(known: &mut Vec<T>, new: T, rng: &mut Rng) {
    if known.contains(&new) {
        return;
    }
    if known.len() < MAX_LEARNED {
        known.push(new);
    } else {
        known[rng.usize(..MAX_LEARNED)] = new;
    }
}

fn near_one_of(numbers: &[f64], rng: &mut Rng) -> f64 {
    match rng.choice(numbers) {
        Some(number) => number + pick(&[0.0, 0.0, 0.0, 1.0, -1.0], rng),
        None => 1.0,
    }
}

fn nearby_number(class: &str, old: f64, rng: &mut Rng) -> f64 {
    let sign = if rng.bool() { 1.0 } else { -1.0 };
    match rng.u8(..10) {
        0..3 => old + sign,
        3..5 => old + sign * f64::from(rng.u8(2..20)),
        5 => old + sign * f64::from(1 << rng.u8(..12)),
        6 => -old,
        7 => old * pick(&[2.0, 0.5, 10.0, 0.1], rng),
        _ if is_floating_point(class) => old + sign * pick(&[0.5, 0.25, 0.1, 0.01], rng),
        _ => old + sign * 2.0,
    }
}

fn is_floating_point(class: &str) -> bool {
    matches!(class, "java.lang.Double" | "java.lang.Float")
}

/// Cut to a length that a reader can take in.
pub fn string_literal(text: &str) -> Value {
    Value::Literal(STRING.to_owned(), text.chars().take(MAX_TEXT_LENGTH).collect())
}

/// The nearest value that the box has. A fraction keeps only as many digits as a reader can take in.
pub fn number_literal(class: &str, value: f64) -> Value {
    let rounded = if value.abs() < 1e6 && value.abs() > 1e-4 { (value * 1e8).round() / 1e8 } else { value };
    match class {
        "java.lang.Double" => Value::literal(class, java_decimal(rounded)),
        "java.lang.Float" => Value::literal(class, java_decimal(rounded as f32)),
        "java.lang.Long" => Value::literal(class, value as i64),
        "java.lang.Short" => Value::literal(class, value as i16),
        "java.lang.Byte" => Value::literal(class, value as i8),
        CHARACTER => Value::literal(class, char::from_u32((value as u16).into()).unwrap_or('a')),
        _ => Value::literal(class, value as i32),
    }
}

/// Appends a short text that matches a regular expression.
fn append_match(pattern: &Hir, sample: &mut String, rng: &mut Rng) {
    if sample.len() > MAX_TEXT_LENGTH {
        return;
    }
    match pattern.kind() {
        HirKind::Empty | HirKind::Look(_) => {}
        HirKind::Literal(regex_syntax::hir::Literal(bytes)) => sample.push_str(&String::from_utf8_lossy(bytes)),
        HirKind::Class(class) => {
            let printable: Vec<u8> = (b' '..=b'~').filter(|byte| is_in_class(*byte, class)).collect();
            sample.extend(rng.choice(printable).map(char::from));
        }
        HirKind::Repetition(repetition) => {
            let extra = if rng.u8(..16) == 0 { 12 } else { 2 };
            let most = repetition.max.unwrap_or(u32::MAX).min(repetition.min.saturating_add(extra));
            for _ in 0..rng.u32(repetition.min..=most).min(MAX_TEXT_LENGTH as u32) {
                append_match(&repetition.sub, sample, rng);
            }
        }
        HirKind::Capture(group) => append_match(&group.sub, sample, rng),
        HirKind::Concat(parts) => {
            for part in parts {
                append_match(part, sample, rng);
            }
        }
        HirKind::Alternation(choices) => append_match(&choices[rng.usize(..choices.len())], sample, rng),
    }
}

fn is_in_class(byte: u8, class: &Class) -> bool {
    match class {
        Class::Bytes(ranges) => ranges.iter().any(|range| (range.start()..=range.end()).contains(&byte)),
        Class::Unicode(ranges) => ranges.iter().any(|range| (range.start()..=range.end()).contains(&char::from(byte))),
    }
}
