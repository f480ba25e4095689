//! Released libraries as projects without tests, and the classes of them that the SBFT contest would take.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use firsthand_testkit::{Jdk, class_path, files, jacoco, maven, run};

use super::measure::{self, Counter};
use crate::suite::firsthand;

/// Each with the optional dependencies that its classes need.
const COORDINATES: [&[&str]; 3] = [
    &["org.apache.commons:commons-collections4:4.4"],
    &["org.threeten:threeten-extra:1.7.2"],
    &[
        "org.locationtech.spatial4j:spatial4j:0.8",
        "org.locationtech.jts:jts-core:1.17.0",
        "org.noggit:noggit:0.8",
        "com.fasterxml.jackson.core:jackson-databind:2.9.10.5",
    ],
];

/// The draw was made once, before any test was generated.
const SEED: u64 = 2023;

#[derive(Debug)]
pub struct Library {
    pub name: &'static str,
    pub root: PathBuf,
    /// With JUnit 4.
    pub dependencies: Vec<PathBuf>,
}

impl Library {
    /// Unpacked anew, in a folder below `target`.
    pub fn all_in(folder: &str) -> Vec<Self> {
        COORDINATES.iter().map(|coordinates| Self::unpack(coordinates, folder)).collect()
    }

    fn unpack(coordinates: &[&'static str], folder: &str) -> Self {
        let name = coordinates[0].split(':').nth(1).unwrap_or_default();
        let dependencies = [&maven::resolve(coordinates)[1..], &maven::junit4()].concat();
        let library = Self { name, root: files::target().join(folder).join(name), dependencies };
        files::remove_folder(&library.root);
        files::create_folder(&library.classes());
        let mut jar = Command::new(Jdk::system().tool("jar"));
        run(jar.current_dir(library.classes()).arg("xf").arg(maven::artifact(coordinates[0])).arg("org")).success();
        run(&mut library.prepare()).success();
        library
    }

    pub fn classes(&self) -> PathBuf {
        self.root.join("project/classes")
    }

    pub fn data(&self) -> PathBuf {
        self.root.join("data")
    }

    pub fn class_path(&self, tests: &Path) -> Vec<PathBuf> {
        [&[tests.to_owned(), self.classes()], &self.dependencies[..]].concat()
    }

    fn prepare(&self) -> Command {
        let tests = self.root.join("project/no-tests");
        let mut prepare = firsthand("prepare", &self.data());
        prepare.arg("--root").arg(self.root.join("project"));
        prepare.arg("--classes").arg(self.classes()).arg("--test-classes").arg(&tests).args(["--release", "8"]);
        prepare.arg("--classpath").arg(class_path(self.class_path(&tests)));
        prepare
    }

    /// The top-level classes with at least 2 branches and a method of complexity above 5, as JaCoCo counts.
    fn eligible(&self) -> Result<Vec<String>> {
        let xml = self.root.join("classes.xml");
        run(jacoco::cli().args(["report", "--quiet", "--classfiles"]).arg(self.classes()).arg("--xml").arg(&xml))
            .success();
        let text = files::read(&xml);
        let mut names = Vec::new();
        for class in measure::parse(&text)?.descendants().filter(|element| element.has_tag_name("class")) {
            let Some(name) = class.attribute("name") else { continue };
            let mut methods = class.children().filter(|child| child.has_tag_name("method"));
            let has_complex_method = methods.any(|method| Counter::of(method, "COMPLEXITY").total > 5);
            if !name.contains('$') && Counter::of(class, "BRANCH").total >= 2 && has_complex_method {
                names.push(name.replace('/', "."));
            }
        }
        names.sort();
        Ok(names)
    }
}

pub struct DrawnClass {
    /// Its [`Library::name`].
    pub library: &'static str,
    pub name: String,
}

/// All eligible classes, in the order of the draw.
pub fn draw(libraries: &[Library]) -> Result<Vec<DrawnClass>> {
    let mut all = Vec::new();
    for library in libraries {
        all.extend(library.eligible()?.into_iter().map(|name| DrawnClass { library: library.name, name }));
    }
    fastrand::Rng::with_seed(SEED).shuffle(&mut all);
    Ok(all)
}
