//! What `generate` prints: defects first, since they matter most.

use std::cmp::Reverse;
use std::io::{self, Write};

use firsthand_generate::{Defect, DefectKind, Generated};
use firsthand_report::count;
use firsthand_testwriter::syntax::simple_name;

use super::{Filed, Options, file_of};
use crate::console;
use firsthand_analyze::Study;
use firsthand_project::paths::shown;
use firsthand_report::Sections;

pub fn write(
    study: &Study<'_>,
    all: &[Generated],
    filed: &Filed,
    options: &Options,
    out: &mut impl Write,
) -> io::Result<()> {
    if all.is_empty() {
        let what = if options.class.is_empty() {
            format!(
                "no findings and no surviving mutants are left; {} aims at whole classes",
                console::spelling().option("class")
            )
        } else {
            "those classes have no code to test".to_owned()
        };
        return writeln!(out, "Firsthand: {what}");
    }
    let sum = |part: &dyn Fn(&Generated) -> usize| all.iter().map(part).sum::<usize>();
    let (rejections, mut defects): (Vec<_>, Vec<_>) =
        all.iter().flat_map(|it| &it.defects).partition(|it| it.kind == DefectKind::RejectedPrecondition);
    defects.sort_by_key(|it| it.rank());
    let (tests, findings) = (sum(&|it| it.tests.len()), sum(&|it| it.findings));
    let mut heading = format!(
        "Firsthand: {} and {} for {}",
        count(defects.len(), "defect"),
        count(tests, "proven test"),
        count(all.len(), "class")
    );
    if options.class.is_empty() && findings > 0 {
        heading += &format!("; they close {} of {}", sum(&|it| it.closed.len()), count(findings, "finding"));
    }
    let mut text = Sections::new(heading, options.top, options.json.as_deref());
    let paths = study.paths_from_here();
    let defect = |it: &&Defect| {
        let place = file_of(study, &it.class).map_or_else(|| it.class.clone(), |file| paths[file].clone());
        let line = it.line.map(|line| format!(":{line}")).unwrap_or_default();
        vec![format!("{place}{line}  {}", it.message), format!("  shown by {}.{}", simple_name(&it.test.0), it.test.1)]
    };
    text.add("Defects, each with a failing test", defects.iter().map(defect).collect());

    let mut offered = Vec::from_iter(all.iter().filter_map(|it| Some((it, it.file.as_ref()?))));
    offered.sort_by_key(|(it, _)| Reverse((it.closed.len(), it.tests.len())));
    text.add(
        &format!("Tests that pin today's behaviour, in {}", shown(&filed.folder)),
        offered.iter().map(|(it, file)| vec![format!("{}  {}", file.class, gains(it))]).collect(),
    );
    text.add("Refused by the guard", all.iter().flat_map(refusals).map(|line| vec![line]).collect());
    text.add("Not tested", all.iter().flat_map(limits).map(|line| vec![line]).collect());

    let mut last = Vec::new();
    if !rejections.is_empty() {
        last.push(format!(
            "Preconditions that throw without a `throws` clause: {}, in the *Rejections classes.",
            rejections.len()
        ));
    }
    if options.apply {
        last.push(format!("Added {} to the test sources.", count(filed.applied.len(), "class")));
        last.extend(firsthand_testwriter::how_to_run(&Vec::from_iter(filed.applied.iter().map(|it| &it.0))));
    } else if tests > 0 {
        last.push(format!("Read the tests, then add them to yours with {}.", console::spelling().option("apply")));
    }
    text.end(last, out)
}

fn gains(class: &Generated) -> String {
    let sum = |part: &dyn Fn(&firsthand_generate::Offer) -> usize| class.tests.iter().map(part).sum::<usize>();
    let (probes, calls, kills) = (sum(&|it| it.probes), sum(&|it| it.calls.len()), sum(&|it| it.kills.len()));
    let parts = [
        Some(count(class.tests.len(), "test")),
        (calls > 0).then(|| count(calls, "new direct call")),
        (probes > 0).then(|| format!("{}% of the uncovered code", 100 * probes / class.open_probes)),
        (class.live_mutants > 0).then(|| format!("{kills} of {}", count(class.live_mutants, "live mutant"))),
    ];
    Vec::from_iter(parts.into_iter().flatten()).join(", ")
}

fn refusals(class: &Generated) -> Vec<String> {
    let name = simple_name(&class.class);
    let line = |(method, what): (&String, &String)| match method.as_str() {
        "<clinit>" => format!("The static initializer of {name} tried to {what}"),
        "<init>" => format!("new {name} tried to {what}"),
        _ => format!("{name}.{method} tried to {what}"),
    };
    class.refused.iter().map(line).collect()
}

fn limits(class: &Generated) -> Vec<String> {
    let name = simple_name(&class.class);
    let stopped = class.stopped.iter().map(|(what, methods)| {
        let methods =
            Vec::from_iter(methods.iter().take(4).map(|it| if it.starts_with('<') { "a constructor" } else { it }));
        format!("{name}: calls of {} that {what}", methods.join(", "))
    });
    let dropped =
        class.dropped.iter().map(|(reason, tests)| format!("{name}: {} that {reason}", count(*tests, "test")));
    let has_gaps = class.open_probes + class.live_mutants + class.findings > 0;
    let is_barren = has_gaps
        && class.tests.is_empty()
        && class.stopped.is_empty()
        && class.refused.is_empty()
        && class.dropped.is_empty();
    let barren = is_barren.then(|| "no call was found that adds anything".to_owned());
    let obstacle = class.obstacle.as_ref().map(ToString::to_string).or(barren);
    obstacle.map(|why| format!("{name}: {why}")).into_iter().chain(stopped).chain(dropped).collect()
}
