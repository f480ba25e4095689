//! Kotlin is shown as Kotlin, and baselines with binary names still hold.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::LazyLock;

use firsthand_testkit::{Project, Recording, files, run};

use crate::support::{compile, entry, record};
use crate::till::{assert_failed, check};

static BAKERY: LazyLock<Project> = LazyLock::new(|| compile("bakery"));
pub static RECORDED: LazyLock<Recording> = LazyLock::new(|| record(&BAKERY, &["bakery.OvenTest"]));

const RULE: [&str; 2] = ["--min-line-coverage", "100%"];
const COMPILERS_WORDS: [&str; 9] =
    ["Kt", "$", "DefaultImpls", "Continuation", "invoke", "-impl", "Stickers", "burnAll", "getHeat"];

fn fixture(name: &str) -> String {
    files::read(&Path::new("tests/fixtures/bakery").join(name)).replace('\r', "")
}

#[track_caller]
fn assert_only_kotlin(output: &str) {
    // The source's own words are quoted as they are.
    let names: String = output.split('`').step_by(2).collect();
    assert!(COMPILERS_WORDS.iter().all(|word| !names.contains(word)), "{output}");
}

#[test]
fn rules_and_findings_name_each_kind_of_declaration_as_its_source_does() {
    let every = |element| format!("element={element},counter=INSTRUCTION,value=TOTALCOUNT,maximum=0");
    let verdict = check(&RECORDED, &["--rule", &every("METHOD"), "--rule", &every("CLASS"), "--top", "200"]).stdout;
    let names = verdict.lines().filter_map(|line| Some(line.strip_prefix("    ")?.split_once(": the number")?.0));
    let names: String = BTreeSet::from_iter(names).into_iter().map(|name| format!("{name}\n")).collect();
    assert_eq!(names, fixture("names.txt"));

    let summary = run(RECORDED.firsthand("report").args(["--top", "200"])).success().stdout;
    assert!(summary.contains("  String?.shout(Int)  "), "{summary}");
    assert_only_kotlin(&summary);
    assert_eq!(entry(&RECORDED.report()["methods"], "Oven.clean$main")["excuse"], "kotlin_internal");
}

#[test]
fn a_mutant_names_the_setter_whose_call_it_removes() {
    let history = files::scratch();
    let mut mutate = RECORDED.firsthand("mutate");
    let json =
        run(mutate.args(["--class", "bakery.Oven", "--json", "-", "--history"]).arg(history.path())).success().stdout;
    assert!(json.contains("removed the call to setter of Oven.heat") && !json.contains("call to setHeat"), "{json}");
}

#[test]
fn a_baseline_has_kotlins_names() {
    let folder = files::scratch();
    let file = folder.path().join("baseline.txt");
    run(RECORDED.firsthand("baseline").arg("--baseline").arg(&file)).success();
    let text = files::read(&file);
    assert_only_kotlin(&text);
    for line in ["firsthand baseline 2\n", "\nbakery.Oven#setter of heat: ", "\nbakery.Prices.kt#String?.shout(Int): "]
    {
        assert!(text.contains(line), "{line} in {text}");
    }
    let options = [&RULE[..], &["--baseline", file.to_str().unwrap()]].concat();
    check(&RECORDED, &options).success();
    files::write(&file, text.replace("#setter of heat", "#setter of light"));
    assert_failed(&check(&RECORDED, &options), &["  setter of Oven.heat  2 lines"]);
}

#[test]
fn a_baseline_of_version_1_still_holds_and_pruning_renames_its_entries() {
    let folder = files::scratch();
    let file = folder.path().join("baseline.txt");
    let options = [&RULE[..], &["--baseline", file.to_str().unwrap()]].concat();
    let prune = || run(RECORDED.firsthand("baseline").arg("--prune").arg("--baseline").arg(&file)).success().stdout;
    let old = fixture("baseline-1.txt");
    files::write(&file, old.replace("bakery.Oven#setHeat", "# Too hot to test\nbakery.Oven#setHeat"));
    check(&RECORDED, &options).success();
    assert!(prune().contains(" 0 methods closed"));
    check(&RECORDED, &options).success();
    let pruned = files::read(&file);
    assert_only_kotlin(&pruned);
    assert!(pruned.contains("# Too hot to test\nbakery.Oven#setter of heat: "), "{pruned}");

    // An entry that is too small forgives no more under either name.
    let setter = "#setHeat(int): never ran, 2 lines missed";
    assert!(old.contains(setter));
    files::write(&file, old.replace(setter, "#setHeat(int): never ran, 1 line missed"));
    for _ in ["before pruning", "after"] {
        assert_failed(&check(&RECORDED, &options), &["1 new line needs a test", "  setter of Oven.heat  1 line"]);
        prune();
    }
}
