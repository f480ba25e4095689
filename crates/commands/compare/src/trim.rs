//! A suite's sources with only some of its tests. All that stays reads as its author wrote it.

use std::collections::BTreeSet;
use std::ops::Range;

use firsthand_worker::{FlatNode, Parsed, Symbol, SymbolKind, Test, Unit};

use crate::{Gauge, Result, Suite};

/// By their paths. A file stays if it has a test that is kept, or if one that stays uses it.
pub fn sources(gauge: &Gauge<'_>, suite: &Suite, kept: &[Test], all: &[&Test]) -> Result<Vec<(String, String)>> {
    let paths = Vec::from_iter(suite.sources.keys().map(|it| format!("{it}.java")));
    if kept.is_empty() {
        return Ok(Vec::new());
    }
    // In ASCII, which javac reads alike in any encoding. Each other unit has one that stands in for it.
    let plain = |text: &String| {
        String::from_iter(
            text.encode_utf16().map(|it| u8::try_from(it).ok().filter(u8::is_ascii).map_or('x', char::from)),
        )
    };
    let folder = gauge.supervisor.folder_with(paths.iter().zip(suite.sources.values().map(plain)))?;
    let parsed = gauge.compiler.parse(&Vec::from_iter(paths.iter().map(|it| folder.join(it))))?;
    let (tree, texts) = (Tree { parsed: &parsed }, Vec::from_iter(suite.sources.values()));

    let is_among = |tests: &mut dyn Iterator<Item = &Test>, method: &Symbol| {
        tests
            .filter(|it| it.method.as_deref().is_some_and(|it| plain(&it.to_owned()) == method.name))
            .any(|it| tree.inherits(&it.class, &method.owner))
    };
    let is_dropped = |it: &Symbol| is_among(&mut all.iter().copied(), it) && !is_among(&mut kept.iter(), it);
    // Starting from the classes of the kept tests, whatever is used stays.
    let mut used =
        BTreeSet::from_iter((0..parsed.symbols.len()).filter(|at| kept.iter().any(|it| tree.is_class(*at, &it.class))));
    let cuts = loop {
        let cuts = Vec::from_iter(parsed.units.iter().map(|unit| tree.cuts(unit, &used, &is_dropped)));
        let staying = parsed.units.iter().zip(&cuts).filter_map(|(unit, cuts)| Some((unit, cuts.as_ref()?)));
        let nodes = staying
            .flat_map(|(unit, cuts)| unit.nodes.iter().filter(|it| !cuts.iter().any(|cut| cut.contains(&it.start))));
        let before = used.len();
        used.extend(nodes.filter(|it| it.kind != "METHOD").filter_map(|it| it.symbol));
        if used.len() == before {
            break cuts;
        }
    };
    let files = paths.into_iter().zip(texts).zip(cuts);
    Ok(files.filter_map(|((path, text), cuts)| Some((path, without_unused_imports(&without(text, &cuts?))))).collect())
}

struct Tree<'t> {
    parsed: &'t Parsed,
}

impl Tree<'_> {
    fn is_class(&self, symbol: usize, name: &str) -> bool {
        self.parsed.symbols[symbol].kind == SymbolKind::Class && self.parsed.symbols[symbol].ty == name
    }

    /// As far as the heads of the suite's own classes tell.
    fn inherits(&self, class: &str, from: &str) -> bool {
        let (mut lineage, mut at) = (vec![class], 0);
        while let Some(own) = lineage.get(at).copied().filter(|it| *it != from) {
            for nodes in self.parsed.units.iter().map(|it| &it.nodes) {
                let is_it = |it: &FlatNode| {
                    it.kind != "IDENTIFIER"
                        && it.kind != "MEMBER_SELECT"
                        && it.symbol.is_some_and(|it| self.is_class(it, own))
                };
                let Some(head) = nodes.iter().position(is_it) else { continue };
                let members = nodes[head + 1..].iter().take_while(|it| it.depth > nodes[head].depth);
                let parents = members.filter(|it| {
                    it.depth == nodes[head].depth + 1
                        && ["IDENTIFIER", "MEMBER_SELECT", "PARAMETERIZED_TYPE"].contains(&&*it.kind)
                });
                let new = Vec::from_iter(
                    parents.filter_map(|it| it.ty).map(|it| &*self.parsed.types[it]).filter(|it| !lineage.contains(it)),
                );
                lineage.extend(new);
            }
            at += 1;
        }
        at < lineage.len()
    }

    /// The imports and the methods to leave out of what is used; `None` if nothing of the file is.
    fn cuts(
        &self,
        unit: &Unit,
        used: &BTreeSet<usize>,
        is_dropped: &dyn Fn(&Symbol) -> bool,
    ) -> Option<Vec<Range<usize>>> {
        let declared = |kinds: &'static [&str]| {
            unit.nodes.iter().filter(move |it| kinds.contains(&&*it.kind)).filter_map(|it| Some((it, it.symbol?)))
        };
        declared(&["CLASS", "INTERFACE", "ENUM", "RECORD", "ANNOTATION_TYPE"]).find(|it| used.contains(&it.1))?;
        let dropped =
            declared(&["METHOD"]).filter(|it| !used.contains(&it.1) && is_dropped(&self.parsed.symbols[it.1]));
        Some(dropped.map(|it| it.0.start..it.0.end).collect())
    }
}

/// Each cut, in UTF-16 units, takes the comments and blank lines before it along.
fn without(text: &str, cuts: &[Range<usize>]) -> String {
    let (units, mut rest, mut from) = (Vec::from_iter(text.encode_utf16()), String::new(), 0);
    for cut in cuts.iter().filter(|it| it.end <= units.len()) {
        let before = String::from_utf16_lossy(&units[from..cut.start.max(from)]);
        let mut kept = before.trim_end();
        loop {
            let (earlier, line) = kept.rsplit_once('\n').unwrap_or(("", kept));
            let comment = kept
                .rfind("/*")
                .filter(|at| kept.ends_with("*/") && kept[..*at].trim_end_matches([' ', '\t']).ends_with('\n'));
            kept = match comment {
                _ if line.trim_start().starts_with("//") => earlier.trim_end(),
                Some(at) => kept[..at].trim_end(),
                None => break,
            };
        }
        rest.push_str(kept);
        // A comment at the end of the line before must still end.
        if kept.lines().next_back().is_some_and(|it| it.contains("//"))
            && units.get(cut.end).is_some_and(|it| ![10, 13].contains(it))
        {
            rest.push('\n');
        }
        from = cut.end;
    }
    rest + &String::from_utf16_lossy(&units[from..])
}

fn without_unused_imports(text: &str) -> String {
    let imported = |line: &str| {
        let name = line.trim().strip_prefix("import ")?.strip_suffix(';').filter(|it| !it.contains(';'))?;
        Some(name.rsplit('.').next()?.trim().to_owned())
    };
    let code = text.lines().filter(|it| imported(it).is_none());
    let words =
        BTreeSet::from_iter(code.flat_map(|it| it.split(|it: char| !it.is_alphanumeric() && it != '_' && it != '$')));
    text.split_inclusive('\n')
        .filter(|line| imported(line).is_none_or(|it| it == "*" || words.contains(&*it)))
        .collect()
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
