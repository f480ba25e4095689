//! A scratch project: sources in, class files out.

use std::path::{Path, PathBuf};
use std::thread;

use tempfile::TempDir;

use crate::{Jdk, Jvm, compile, files};

/// A compiled project in a scratch folder, which is kept when its test fails. Compile it once (it may live in a
/// `LazyLock`) and make as many [`crate::Recording`]s as needed.
#[derive(Debug)]
pub struct Project {
    folder: TempDir,
    jdk: Jdk,
    libraries: Vec<PathBuf>,
}

/// Collects a [`Project`]'s sources. Java, Kotlin and Groovy go by the file's extension; other files are resources.
#[derive(Debug)]
pub struct ProjectBuilder {
    project: Project,
    javac_options: Vec<String>,
}

impl Project {
    /// Starts an empty project on [`Jdk::current`].
    pub fn builder() -> ProjectBuilder {
        let project = Project { folder: files::scratch(), jdk: Jdk::current(), libraries: Vec::new() };
        ProjectBuilder { project, javac_options: Vec::new() }
    }

    pub fn root(&self) -> &Path {
        self.folder.path()
    }

    pub fn jdk(&self) -> &Jdk {
        &self.jdk
    }

    pub fn sources(&self) -> PathBuf {
        self.root().join("src/main")
    }

    pub fn test_sources(&self) -> PathBuf {
        self.root().join("src/test")
    }

    pub fn classes(&self) -> PathBuf {
        self.root().join("target/classes")
    }

    pub fn test_classes(&self) -> PathBuf {
        self.root().join("target/test-classes")
    }

    /// The tests' whole class path.
    pub fn class_path(&self) -> Vec<PathBuf> {
        [&[self.test_classes(), self.classes()], &self.libraries[..]].concat()
    }

    /// A JVM for this project without Firsthand.
    pub fn jvm(&self) -> Jvm {
        Jvm::new(self.jdk.clone(), self.root().to_owned(), self.class_path())
    }
}

impl Drop for Project {
    fn drop(&mut self) {
        if thread::panicking() {
            self.folder.disable_cleanup(true);
            eprintln!("the project is kept in {}", self.root().display());
        }
    }
}

impl ProjectBuilder {
    /// Adds an application file, such as `shop/Cart.java`.
    pub fn main(self, path: &str, text: &str) -> Self {
        files::write(&self.project.sources().join(path), text);
        self
    }

    /// Adds a test file.
    pub fn test(self, path: &str, text: &str) -> Self {
        files::write(&self.project.test_sources().join(path), text);
        self
    }

    /// Copies the source roots `main` and `test` of a fixture. Cargo runs tests in their package's folder, so a
    /// relative path starts there.
    pub fn fixture(self, folder: impl AsRef<Path>) -> Self {
        let main = folder.as_ref().join("main");
        let test = folder.as_ref().join("test");
        assert!(main.is_dir() || test.is_dir(), "{} has neither main/ nor test/", folder.as_ref().display());
        files::copy_tree(&main, &self.project.sources(), |_| true);
        files::copy_tree(&test, &self.project.test_sources(), |_| true);
        self
    }

    /// Adds jars for both application and tests. The Kotlin and Groovy runtimes are added when their sources are found.
    pub fn libraries(mut self, jars: impl IntoIterator<Item = PathBuf>) -> Self {
        self.project.libraries.extend(jars);
        self
    }

    /// Compiles and runs on this JDK.
    pub fn jdk(mut self, jdk: Jdk) -> Self {
        self.project.jdk = jdk;
        self
    }

    /// Adds options for javac, such as `-g:none` or `--release`, `8`.
    pub fn javac_options(mut self, options: &[&str]) -> Self {
        self.javac_options.extend(options.iter().map(ToString::to_string));
        self
    }

    /// Compiles the application and then the tests. Within each, Kotlin and Java see each other, and Groovy sees both.
    pub fn compile(mut self) -> Project {
        let uses = |extension| !files::with_extension(&self.project.root().join("src"), extension).is_empty();
        let kotlin = if uses("kt") { compile::kotlin_runtime() } else { Vec::new() };
        let groovy = if uses("groovy") { compile::groovy_runtime() } else { Vec::new() };
        self.project.libraries.extend(kotlin.into_iter().chain(groovy));

        let project = &self.project;
        self.compile_root(&project.sources(), &project.classes(), &project.libraries);
        self.compile_root(&project.test_sources(), &project.test_classes(), &project.class_path()[1..]);
        self.project
    }

    fn compile_root(&self, root: &Path, output: &Path, libraries: &[PathBuf]) {
        files::create_folder(output);
        let extensions = ["kt", "java", "groovy"];
        let [kotlin, java, groovy] = extensions.map(|extension| files::with_extension(root, extension));
        if !kotlin.is_empty() {
            // Tests may use what the application declares `internal`, as they can under Maven and Gradle.
            let friends = format!("-Xfriend-paths={}", self.project.classes().display());
            let options = if root == self.project.sources() { vec![] } else { vec![&*friends] };
            compile::kotlin(&[&kotlin[..], &java].concat(), libraries, output, &options);
        }
        if !java.is_empty() {
            let options: Vec<_> = self.javac_options.iter().map(String::as_str).collect();
            compile::java(&self.project.jdk, &java, libraries, output, &options);
        }
        if !groovy.is_empty() {
            compile::groovy(&groovy, &[&[output.to_owned()], libraries].concat(), output, &[]);
        }
        files::copy_tree(root, output, |file| {
            !extensions.iter().any(|source| file.extension() == Some(source.as_ref()))
        });
    }
}
