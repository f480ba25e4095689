//! Released libraries as projects without tests, and the classes of them that the SBFT contest would take.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use firsthand_testkit::{Jdk, Profile, class_path, files, jacoco, maven, run};

use super::measure::counter;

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
        let library = |coordinates: &[&'static str]| {
            let name = coordinates[0].split(':').nth(1).unwrap_or_default();
            let root = files::target().join(folder).join(name);
            let library =
                Self { name, root, dependencies: [&maven::resolve(coordinates)[1..], &maven::junit4()].concat() };
            files::remove_folder(&library.root);
            files::create_folder(&library.classes());
            let mut jar = Command::new(Jdk::system().tool("jar"));
            run(jar.current_dir(library.classes()).arg("xf").arg(maven::artifact(coordinates[0])).arg("org")).success();
            run(&mut library.prepare()).success();
            library
        };
        COORDINATES.map(library).into()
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
        let (mut prepare, tests) = (Command::new(Profile::release().cli()), self.root.join("project/no-tests"));
        prepare.arg("prepare").arg("--data").arg(self.data()).arg("--root").arg(self.root.join("project"));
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
        let document = super::measure::parse(&text)?;
        let is_eligible = |class: &roxmltree::Node<'_, '_>| {
            let mut methods = class.children().filter(|it| it.has_tag_name("method"));
            counter(*class, "BRANCH").1 >= 2 && methods.any(|it| counter(it, "COMPLEXITY").1 > 5)
        };
        let classes = document.descendants().filter(|it| it.has_tag_name("class")).filter(is_eligible);
        let mut names = Vec::from_iter(classes.filter_map(|it| it.attribute("name")).map(|it| it.replace('/', ".")));
        names.retain(|it| !it.contains('$'));
        names.sort();
        Ok(names)
    }
}

/// All eligible classes in the order of the draw, each with the position of its library.
pub fn draw(libraries: &[Library]) -> Result<Vec<(usize, String)>> {
    let mut all = Vec::new();
    for (at, library) in libraries.iter().enumerate() {
        all.extend(library.eligible()?.into_iter().map(|class| (at, class)));
    }
    fastrand::Rng::with_seed(SEED).shuffle(&mut all);
    Ok(all)
}
