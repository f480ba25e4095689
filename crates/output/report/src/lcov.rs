//! `--lcov`: lines, branches and methods as a tracefile. It knows only whether something ran, so every count is 0 or 1.

use std::collections::HashMap;
use std::io::{self, Write};

use firsthand_analysis::{MethodId, Reach, SourceFile};

use crate::text::printable;
use crate::{Report, Roster};

/// `test_names` adds a record for each test and file, and needs an analysis that was made with `per_test`.
pub fn write_lcov(report: &Report<'_>, test_names: bool, out: &mut impl Write) -> io::Result<()> {
    let (analysis, methods) = (report.analysis, report.analysis.methods_by_file());
    let (roster, mut by_trace) = (test_names.then(|| Roster::new(&analysis.traces)), Vec::new());
    by_trace.resize(if test_names { analysis.traces.all.len() } else { 0 }, Vec::new());
    for (at, (file, methods)) in analysis.files.iter().zip(&methods).enumerate() {
        let mut pairs = Vec::new();
        if test_names {
            pairs.extend(methods.iter().flat_map(|id| &analysis[*id].lines_by_trace).copied());
            pairs.sort_unstable();
            pairs.dedup();
            pairs.iter().for_each(|(trace, line)| by_trace[*trace as usize].push((at, *line)));
        }
        // Readers add up a line's records, and the sum should be the number of its tests.
        let mut in_tests: Vec<_> = pairs.into_iter().map(|(_, line)| line).collect();
        in_tests.sort_unstable();
        if file.lines.iter().any(|line| line.reach != Reach::Unknown) {
            writeln!(out, "TN:\nSF:{}", printable(&report.paths[at]))?;
            write_methods(report, methods, out)?;
            write_lines(file, &in_tests, out)?;
        }
    }

    let mut taken = HashMap::new();
    for test in roster.iter().flat_map(|roster| &roster.tests) {
        let name = test_name(&test.full_name(), &mut taken);
        for lines in test.trace.iter().flat_map(|trace| by_trace[*trace].chunk_by(|a, b| a.0 == b.0)) {
            writeln!(out, "TN:{name}\nSF:{}", printable(&report.paths[lines[0].0]))?;
            lines.iter().try_for_each(|(_, line)| writeln!(out, "DA:{line},1"))?;
            writeln!(out, "LF:{0}\nLH:{0}\nend_of_record", lines.len())?;
        }
    }
    Ok(())
}

fn write_methods(report: &Report<'_>, methods: &[MethodId], out: &mut impl Write) -> io::Result<()> {
    let analysis = report.analysis;
    let known = methods.iter().filter(|id| analysis[**id].reach() != Reach::Unknown).filter_map(|id| {
        let (class, method) = (&analysis.classes[id.class].name, &analysis[*id]);
        // A comma would end the name.
        let name = printable(&format!("{class}.{}{}", method.name(), method.descriptor())).replace(',', "_");
        Some((method.line()?, name, method.reach().ran()))
    });
    let known: Vec<_> = known.collect();
    known.iter().try_for_each(|(line, name, _)| writeln!(out, "FN:{line},{name}"))?;
    known.iter().try_for_each(|(_, name, ran)| writeln!(out, "FNDA:{},{name}", u8::from(*ran)))?;
    writeln!(out, "FNF:{}\nFNH:{}", known.len(), known.iter().filter(|(.., ran)| *ran).count())
}

/// What is unknown is left out: the format could only call it untested.
fn write_lines(file: &SourceFile, in_tests: &[u32], out: &mut impl Write) -> io::Result<()> {
    let known = || file.lines.iter().filter(|line| line.reach != Reach::Unknown);
    let (mut branches, mut taken) = (0, 0);
    for line in known() {
        let (ran, missed) = (line.branches.ran(), line.branches[Reach::Missed]);
        for branch in 0..ran + missed {
            let untaken = if line.reach.ran() { "0" } else { "-" };
            writeln!(out, "BRDA:{},0,{branch},{}", line.number, if branch < ran { "1" } else { untaken })?;
        }
        (branches, taken) = (branches + ran + missed, taken + ran);
    }
    writeln!(out, "BRF:{branches}\nBRH:{taken}")?;
    let mut hit = 0;
    for line in known() {
        let count = u32::from(line.reach.ran() && in_tests.binary_search(&line.number).is_err());
        hit += count;
        writeln!(out, "DA:{},{count}", line.number)?;
    }
    writeln!(out, "LF:{}\nLH:{hit}\nend_of_record", known().count())
}

/// The format allows only letters, digits and `_`. Names that then look alike are numbered.
fn test_name(name: &str, taken: &mut HashMap<String, u32>) -> String {
    let mut name: String = name.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect();
    while let Some(count) = taken.get_mut(&name) {
        *count += 1;
        name = format!("{name}_{count}");
    }
    taken.insert(name.clone(), 1);
    name
}
