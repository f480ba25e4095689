//! Single mutants: those of a file, and all survivors.

use firsthand_analysis::MethodId;
use firsthand_mutants::{MutationResult, Results};
use firsthand_report::{Change, Replacement, fate};
use rustc_hash::FxHashMap;
use serde::Serialize;
use serde_json::{Value, json};

use super::arrays::serialize_as_array;
use crate::context::{Context, Link};

#[derive(Serialize)]
pub(super) struct Mutant {
    line: Option<u32>,
    verdict: Value,
    fate: String,
    words: String,
    edit: Option<Edit>,
}

/// A line of source, cut where the mutant changes it.
struct Edit {
    before: String,
    removed: String,
    added: String,
    after: String,
}
serialize_as_array!(Edit: before, removed, added, after);

#[derive(Serialize)]
pub(super) struct Survivor<'a> {
    #[serde(flatten)]
    mutant: Mutant,
    /// It leads to the mutant's line.
    method: Link<'a>,
    route: Option<&'a str>,
    class: &'a str,
    package: &'a str,
    module: Option<&'a str>,
    harm: &'static str,
}

/// Those of these methods that have a verdict, by line.
pub(super) fn of_file(context: &Context<'_>, methods: &[MethodId], source: Option<&str>) -> Vec<Mutant> {
    let Some(results) = context.site.mutants else { return Vec::new() };
    let mut in_file = Vec::new();
    for &method in methods {
        let start = results.mutants.partition_point(|judged| judged.mutant.method < method);
        in_file.extend(results.mutants[start..].iter().take_while(|judged| judged.mutant.method == method));
    }
    in_file.sort_by_key(|judged| judged.mutant.mutation.line);
    let source_lines = lines_of(source);
    in_file.into_iter().filter_map(|judged| describe(context, judged, &source_lines)).collect()
}

/// The most harmful first.
pub(super) fn survivors<'a>(context: &'a Context<'_>, results: &Results) -> Vec<Survivor<'a>> {
    let analysis = context.analysis;
    let mut sources = FxHashMap::default();
    let mut survivors = Vec::new();
    for survivor in results.survivors_by_harm(analysis) {
        let judged = &results.mutants[survivor.position];
        let id = judged.mutant.method;
        let class = &analysis.classes[id.class];
        let read = || lines_of(context.site.sources.of_file(class.file).text.as_deref());
        let source_lines = sources.entry(class.file).or_insert_with(read);
        survivors.extend(describe(context, judged, source_lines).map(|mutant| Survivor {
            method: context.method(id).at(mutant.line),
            mutant,
            route: analysis[id].route(),
            class: &class.source_name,
            package: class.package(),
            module: context.module_of(class.file),
            harm: survivor.harm.words(),
        }));
    }
    survivors
}

fn lines_of(source: Option<&str>) -> Vec<String> {
    source.unwrap_or_default().lines().map(str::to_owned).collect()
}

fn describe(context: &Context<'_>, judged: &MutationResult, source_lines: &[String]) -> Option<Mutant> {
    let verdict = judged.verdict.as_ref()?;
    let mutation = &judged.mutant.mutation;
    let line = mutation.line.and_then(|number| source_lines.get((number as usize).checked_sub(1)?));
    let change = Change::in_source_words(context.analysis, mutation, line.map(String::as_str));
    let edit = line.zip(change.replacement).map(|(line, Replacement { span, text })| Edit {
        before: line[..span.start].trim_start().to_owned(),
        removed: line[span.clone()].to_owned(),
        added: text,
        after: line[span.end..].trim_end().to_owned(),
    });
    let keyword = json!(verdict)["verdict"].take();
    Some(Mutant { line: mutation.line, verdict: keyword, fate: fate(verdict), words: change.words, edit })
}
