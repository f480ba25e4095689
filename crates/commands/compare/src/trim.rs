//! A suite's sources with only some of its tests. All that stays reads as its author wrote it.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use firsthand_worker::{FlatNode, Parsed, Result, Symbol, SymbolKind, Test, Unit};

use crate::evaluator::Evaluator;
use crate::suite::Suite;

const TYPE_DECLARATIONS: [&str; 5] = ["CLASS", "INTERFACE", "ENUM", "RECORD", "ANNOTATION_TYPE"];
const TYPE_NAMES: [&str; 3] = ["IDENTIFIER", "MEMBER_SELECT", "PARAMETERIZED_TYPE"];

/// By their paths, as the suite has them. A file stays if it has a test that is kept, or if one that stays uses it.
pub fn sources(
    evaluator: &Evaluator<'_>,
    suite: &Suite,
    kept: &[Test],
    all: &[Test],
) -> Result<BTreeMap<String, String>> {
    let mut sources = BTreeMap::new();
    if kept.is_empty() {
        return Ok(sources);
    }
    let trimmer = Trimmer { parsed: &parse(evaluator, suite)?, kept, all };
    let used = trimmer.used_symbols();
    for ((path, text), unit) in suite.sources.iter().zip(&trimmer.parsed.units) {
        if let Some(cuts) = trimmer.cuts(unit, &used) {
            sources.insert(path.clone(), without_unused_imports(&without(text, &cuts)));
        }
    }
    Ok(sources)
}

fn parse(evaluator: &Evaluator<'_>, suite: &Suite) -> Result<Parsed> {
    let names: Vec<String> = suite.sources.keys().map(|path| format!("{path}.java")).collect();
    let texts = suite.sources.values().map(|text| in_ascii(text));
    let folder = evaluator.supervisor.folder_with(names.iter().zip(texts))?;
    let files: Vec<_> = names.iter().map(|name| folder.join(name)).collect();
    evaluator.compiler.parse(&files)
}

/// javac reads ASCII alike in any encoding. An `x` stands in for each other UTF-16 unit, so that offsets stay.
fn in_ascii(text: &str) -> String {
    let ascii = |unit: u16| match u8::try_from(unit) {
        Ok(byte) if byte.is_ascii() => char::from(byte),
        _ => 'x',
    };
    text.encode_utf16().map(ascii).collect()
}

/// Symbols are positions in `parsed.symbols`.
struct Trimmer<'a> {
    parsed: &'a Parsed,
    kept: &'a [Test],
    all: &'a [Test],
}

impl<'a> Trimmer<'a> {
    /// The classes of the kept tests, and whatever the code that stays refers to.
    fn used_symbols(&self) -> BTreeSet<usize> {
        let has_kept_test = |symbol: &usize| self.kept.iter().any(|test| self.is_class(*symbol, &test.class));
        let mut used: BTreeSet<usize> = (0..self.parsed.symbols.len()).filter(has_kept_test).collect();
        loop {
            let mut more = used.clone();
            for unit in &self.parsed.units {
                let Some(cuts) = self.cuts(unit, &used) else { continue };
                let staying = unit.nodes.iter().filter(|node| !cuts.iter().any(|cut| cut.contains(&node.start)));
                // To declare a method is not to use it.
                more.extend(staying.filter(|node| node.kind != "METHOD").filter_map(|node| node.symbol));
            }
            if more.len() == used.len() {
                return used;
            }
            used = more;
        }
    }

    /// The test methods to leave out of a file; `None` if no type of it is used.
    fn cuts(&self, unit: &Unit, used: &BTreeSet<usize>) -> Option<Vec<Range<usize>>> {
        let is_used = |node: &FlatNode| node.symbol.is_some_and(|symbol| used.contains(&symbol));
        if !unit.nodes.iter().any(|node| TYPE_DECLARATIONS.contains(&node.kind.as_str()) && is_used(node)) {
            return None;
        }
        let mut cuts = Vec::new();
        for node in unit.nodes.iter().filter(|node| node.kind == "METHOD" && !is_used(node)) {
            let Some(symbol) = node.symbol else { continue };
            let method = &self.parsed.symbols[symbol];
            if self.is_among(method, self.all) && !self.is_among(method, self.kept) {
                cuts.push(node.start..node.end);
            }
        }
        Some(cuts)
    }

    fn is_among(&self, method: &Symbol, tests: &[Test]) -> bool {
        let has_name = |test: &Test| test.method.as_deref().is_some_and(|name| in_ascii(name) == method.name);
        tests.iter().any(|test| has_name(test) && self.is_subtype(&test.class, &method.owner))
    }

    fn is_class(&self, symbol: usize, name: &str) -> bool {
        let symbol = &self.parsed.symbols[symbol];
        symbol.kind == SymbolKind::Class && symbol.ty == name
    }

    /// As far as the declarations of the suite's own classes tell. A class is a subtype of itself.
    fn is_subtype(&self, class: &str, supertype: &str) -> bool {
        let mut seen = BTreeSet::new();
        let mut waiting = vec![class];
        while let Some(next) = waiting.pop() {
            if next == supertype {
                return true;
            }
            if seen.insert(next) {
                waiting.extend(self.direct_supertypes(next));
            }
        }
        false
    }

    fn direct_supertypes(&self, class: &str) -> Vec<&'a str> {
        let declares_class = |node: &FlatNode| {
            let is_reference = node.kind == "IDENTIFIER" || node.kind == "MEMBER_SELECT";
            !is_reference && node.symbol.is_some_and(|symbol| self.is_class(symbol, class))
        };
        let mut supertypes = Vec::new();
        for unit in &self.parsed.units {
            let Some(position) = unit.nodes.iter().position(declares_class) else { continue };
            let depth = unit.nodes[position].depth;
            for node in unit.nodes[position + 1..].iter().take_while(|node| node.depth > depth) {
                if node.depth == depth + 1
                    && TYPE_NAMES.contains(&node.kind.as_str())
                    && let Some(ty) = node.ty
                {
                    supertypes.push(self.parsed.types[ty].as_str());
                }
            }
        }
        supertypes
    }
}

/// Each cut, in UTF-16 units, takes the comments and blank lines before it along.
fn without(text: &str, cuts: &[Range<usize>]) -> String {
    let units: Vec<u16> = text.encode_utf16().collect();
    let line_ends = [u16::from(b'\n'), u16::from(b'\r')];
    let mut rest = String::new();
    let mut from = 0;
    for cut in cuts.iter().filter(|cut| cut.end <= units.len()) {
        let before = String::from_utf16_lossy(&units[from..cut.start.max(from)]);
        let kept = without_trailing_comments(&before);
        rest.push_str(kept);
        // A comment at the end of the line before must still end.
        let ends_in_comment = kept.lines().next_back().is_some_and(|line| line.contains("//"));
        if ends_in_comment && units.get(cut.end).is_some_and(|next| !line_ends.contains(next)) {
            rest.push('\n');
        }
        from = cut.end;
    }
    rest + &String::from_utf16_lossy(&units[from..])
}

/// Only comments that have their lines to themselves go.
fn without_trailing_comments(text: &str) -> &str {
    let mut kept = text.trim_end();
    loop {
        let (earlier_lines, last_line) = kept.rsplit_once('\n').unwrap_or(("", kept));
        if last_line.trim_start().starts_with("//") {
            kept = earlier_lines.trim_end();
        } else if kept.ends_with("*/")
            && let Some((before_comment, _)) = kept.rsplit_once("/*")
            && before_comment.trim_end_matches([' ', '\t']).ends_with('\n')
        {
            kept = before_comment.trim_end();
        } else {
            return kept;
        }
    }
}

fn without_unused_imports(text: &str) -> String {
    let is_separator = |letter: char| !letter.is_alphanumeric() && letter != '_' && letter != '$';
    let code = text.lines().filter(|line| imported_name(line).is_none());
    let words: BTreeSet<&str> = code.flat_map(|line| line.split(is_separator)).collect();
    let is_needed = |line: &&str| imported_name(line).is_none_or(|name| name == "*" || words.contains(name));
    text.split_inclusive('\n').filter(is_needed).collect()
}

/// The simple name, if the line is one import and nothing else.
fn imported_name(line: &str) -> Option<&str> {
    let name = line.trim().strip_prefix("import ")?.strip_suffix(';')?;
    if name.contains(';') {
        return None;
    }
    Some(name.rsplit('.').next()?.trim())
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_method_goes_with_its_comments_and_its_imports() {
        let text = "import a.B;\r\nimport a.C;\r\nclass T { // é😀\r\n\r\n  /** B. */\r\n  // x\r\n  void a(B b) {}\r\n\r\n  void c(C c) {}\r\n}\r\n";
        let start = text[..text.find("void a").unwrap()].encode_utf16().count();
        let cut = start..start + "void a(B b) {}".len();
        let rest = super::without_unused_imports(&super::without(text, &[cut]));
        assert_eq!(rest, "import a.C;\r\nclass T { // é😀\r\n\r\n  void c(C c) {}\r\n}\r\n");
    }
}
