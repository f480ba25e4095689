//! `--lcov`: lines, branches and methods as a tracefile. It knows only whether something ran, so every count is 0 or 1.

use std::collections::HashMap;
use std::io::{self, Write};

use firsthand_analysis::{Analysis, FileLine, MethodId, Reach, TraceLine};

use super::input::FormatInput;
use crate::report::Report;
use crate::test_index::TestIndex;
use crate::text::printable;

/// One record for each file, and with `per_test` one more for each test and file.
pub(super) fn write(input: &FormatInput<'_>, out: &mut dyn Write) -> io::Result<()> {
    let report = &input.report;
    let analysis = report.analysis;
    let mut lines_by_trace = vec![Vec::new(); analysis.traces.all.len()];
    for (file, methods) in analysis.methods_by_file().iter().enumerate() {
        let mut lines_of_tests = Vec::new();
        if input.per_test {
            for TraceLine { trace, line } in traces_and_lines(analysis, methods) {
                lines_by_trace[trace as usize].push(LineInFile { file, line });
                lines_of_tests.push(line);
            }
            lines_of_tests.sort_unstable();
        }
        // What is unknown is left out: the format could only call it untested.
        let lines: Vec<_> = analysis.files[file].lines.iter().filter(|line| line.reach != Reach::Unknown).collect();
        if !lines.is_empty() {
            writeln!(out, "TN:\nSF:{}", printable(&report.paths[file]))?;
            write_methods(analysis, methods, out)?;
            write_branches(&lines, out)?;
            write_lines(&lines, &lines_of_tests, out)?;
        }
    }
    if input.per_test {
        write_tests(report, &lines_by_trace, out)?;
    }
    Ok(())
}

#[derive(Clone, Copy)]
struct LineInFile {
    file: usize,
    line: u32,
}

/// Each pair once, ascending.
fn traces_and_lines(analysis: &Analysis<'_>, methods: &[MethodId]) -> Vec<TraceLine> {
    let mut pairs: Vec<_> = methods.iter().flat_map(|id| &analysis[*id].lines_by_trace).copied().collect();
    pairs.sort_unstable();
    pairs.dedup();
    pairs
}

fn write_methods(analysis: &Analysis<'_>, methods: &[MethodId], out: &mut dyn Write) -> io::Result<()> {
    struct Function {
        line: u32,
        name: String,
        ran: bool,
    }

    let mut functions = Vec::new();
    for id in methods {
        let method = &analysis[*id];
        if let Some(line) = method.line()
            && method.reach() != Reach::Unknown
        {
            let name = format!("{}.{}{}", analysis.classes[id.class].name, method.name(), method.descriptor());
            // A comma would end the name.
            functions.push(Function { line, name: printable(&name).replace(',', "_"), ran: method.reach().ran() });
        }
    }
    for function in &functions {
        writeln!(out, "FN:{},{}", function.line, function.name)?;
    }
    for function in &functions {
        writeln!(out, "FNDA:{},{}", u8::from(function.ran), function.name)?;
    }
    let hit = functions.iter().filter(|function| function.ran).count();
    writeln!(out, "FNF:{}\nFNH:{hit}", functions.len())
}

fn write_branches(lines: &[&FileLine], out: &mut dyn Write) -> io::Result<()> {
    let mut found = 0;
    let mut hit = 0;
    for line in lines {
        let taken = line.branches.ran();
        let known = taken + line.branches[Reach::Missed];
        let untaken_count = if line.reach.ran() { "0" } else { "-" };
        for branch in 0..known {
            let count = if branch < taken { "1" } else { untaken_count };
            writeln!(out, "BRDA:{},0,{branch},{count}", line.number)?;
        }
        found += known;
        hit += taken;
    }
    writeln!(out, "BRF:{found}\nBRH:{hit}")
}

/// Readers add up a line's records, and the sum should be the number of its tests. So `lines_of_tests`, which are
/// ascending, count 0 here.
fn write_lines(lines: &[&FileLine], lines_of_tests: &[u32], out: &mut dyn Write) -> io::Result<()> {
    let mut hit = 0;
    for line in lines {
        let count = u32::from(line.reach.ran() && lines_of_tests.binary_search(&line.number).is_err());
        hit += count;
        writeln!(out, "DA:{},{count}", line.number)?;
    }
    writeln!(out, "LF:{}\nLH:{hit}\nend_of_record", lines.len())
}

fn write_tests(report: &Report<'_>, lines_by_trace: &[Vec<LineInFile>], out: &mut dyn Write) -> io::Result<()> {
    let mut taken_names = HashMap::new();
    for test in TestIndex::new(&report.analysis.traces).tests {
        let name = test_name(&test.full_name(), &mut taken_names);
        let Some(trace) = test.trace else { continue };
        for lines in lines_by_trace[trace].chunk_by(|line, next| line.file == next.file) {
            writeln!(out, "TN:{name}\nSF:{}", printable(&report.paths[lines[0].file]))?;
            for LineInFile { line, .. } in lines {
                writeln!(out, "DA:{line},1")?;
            }
            writeln!(out, "LF:{0}\nLH:{0}\nend_of_record", lines.len())?;
        }
    }
    Ok(())
}

/// The format allows only letters, digits and `_`. Names that then look alike are numbered.
fn test_name(name: &str, taken: &mut HashMap<String, u32>) -> String {
    let mut name = name.replace(|character: char| !character.is_ascii_alphanumeric(), "_");
    while let Some(count) = taken.get_mut(&name) {
        *count += 1;
        name = format!("{name}_{count}");
    }
    taken.insert(name.clone(), 1);
    name
}
