//! Which class files can be left out of a run without changing what the others do.

use std::collections::HashSet;
use std::fs;

use firsthand_affected::Plan;

use crate::folders::class_files;
use crate::protocol::{TestJvm, TestRun};

/// What makes TestNG run the code of one class for the tests of another, as it stands in a class file.
const ACROSS_CLASSES: [&str; 7] = [
    "org/testng/annotations/BeforeSuite",
    "org/testng/annotations/AfterSuite",
    "org/testng/annotations/BeforeTest",
    "org/testng/annotations/AfterTest",
    "org/testng/annotations/BeforeGroups",
    "org/testng/annotations/AfterGroups",
    "dependsOnGroups",
];

/// Why all classes have to run.
pub fn obstacle(run: &TestRun, jvm: &TestJvm) -> Option<String> {
    if jvm.launch.framework.contains_key("suiteXmlFiles") {
        return Some("a suite XML file chooses them".to_owned());
    }
    run.filter.obstacle.clone().or_else(|| link_between_testng_classes(run, jvm))
}

/// With nothing due that is all of them, since a class without tests would start a JVM too.
pub fn unaffected_files(plan: &Plan, run: &TestRun, jvm: &TestJvm) -> Vec<String> {
    let unaffected: HashSet<&str> = plan.unaffected().iter().map(|class| class.as_str()).collect();
    if unaffected.is_empty() {
        return Vec::new();
    }
    let due: HashSet<&str> = plan.due().iter().map(|due| due.class.as_str()).collect();
    let is_among = |file: &str, classes: &HashSet<&str>| owners(file).any(|class| classes.contains(class.as_str()));
    let mut files = files_of(run, jvm);
    files.retain(|file| plan.is_nothing_due() || is_among(file, &unaffected) && !is_among(file, &due));
    files
}

/// The binary names of a file's class, and of those that it is nested in.
pub fn owners(class_file: &str) -> impl Iterator<Item = String> + use<> {
    let name = class_file.trim_end_matches(".class").replace('/', ".");
    let ends: Vec<_> = name.match_indices('$').map(|(position, _)| position).chain([name.len()]).collect();
    ends.into_iter().map(move |end| name[..end].to_owned())
}

fn files_of(run: &TestRun, jvm: &TestJvm) -> Vec<String> {
    let mut files = run.filter.candidates.clone().unwrap_or_default();
    files.extend(jvm.test_classes.first().into_iter().flat_map(|folder| class_files(folder)));
    files.sort();
    files.dedup();
    files
}

fn link_between_testng_classes(run: &TestRun, jvm: &TestJvm) -> Option<String> {
    let mut libraries = jvm.classpath.iter().chain(&jvm.module_path).filter_map(|entry| entry.file_name());
    if !libraries.any(|name| name.to_string_lossy().contains("testng")) {
        return None;
    }
    let classes: Vec<String> = files_of(run, jvm).iter().filter_map(|file| owners(file).last()).collect();
    for folder in &jvm.test_classes {
        for file in class_files(folder) {
            let bytes = fs::read(folder.join(&file)).unwrap_or_default();
            let constants = String::from_utf8_lossy(&bytes);
            let class = owners(&file).last().unwrap_or_default();
            if let Some(marker) = ACROSS_CLASSES.iter().find(|marker| constants.contains(**marker)) {
                return Some(format!("{class} has TestNG's {}", marker.rsplit('/').next().unwrap_or_default()));
            }
            let is_named = |other: &String| *other != class && constants.contains(&format!("{other}."));
            if constants.contains("dependsOnMethods") && classes.iter().any(is_named) {
                return Some(format!("a test of {class} depends on one of another class"));
            }
        }
    }
    None
}
