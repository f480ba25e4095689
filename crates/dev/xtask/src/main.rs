//! The project's tasks: `cargo xtask --help`.

mod bench;
mod compilers;
mod corpus;
mod dist;
mod fuzz;
mod generate;
mod gradle;
mod jdks;
mod lint;
mod matrix;
mod shell;
mod states;
mod suggest;
mod suite;
mod table;
mod tools;
mod tour;

use std::panic;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::Parser;
use clap::builder::PossibleValuesParser;
use firsthand_testkit::{Jdk, Profile, declarations, files, maven, plugin};

#[derive(Debug, Parser)]
#[command(bin_name = "cargo xtask", about = "Builds, tests and measures Firsthand")]
enum Task {
    /// Run all tests; needs Rust, JDK 17 or newer and Maven, and installs Gradle, JDK 8, Chromium, chromedriver and lcov
    Test,
    /// Check rustfmt, Clippy and google-java-format
    Lint {
        /// Format the sources instead of checking them
        #[arg(long)]
        fix: bool,
    },
    /// Run the agent's tests on several JDKs, installing those that are missing
    Matrix {
        /// Feature versions
        #[arg(long, value_name = "N", num_args = 1.., default_values_t = [8, 11, 17, 21, 25])]
        jdk: Vec<u32>,
    },
    /// Check that fully tested code has no gap with many versions of each compiler, downloading them
    Compilers {
        /// [default: all]
        compiler: Option<compilers::Compiler>,
        /// [default: those that are known to pass]
        versions: Vec<String>,
    },
    /// Run all of the Maven plugin's tests on several releases of Maven, downloading them
    Mavens {
        #[arg(value_name = "VERSION", default_values = ["3.8.8", "3.9.11", "4.0.0-rc-5"])]
        versions: Vec<String>,
    },
    /// Run all of the Gradle plugin's tests on Gradle 8 and 9, installing them
    Gradle,
    /// Write the plugins' goals, tasks and parameters as Java into their build folders; their builds run this
    Declarations,
    /// Build the release and install the Maven plugin, and with Gradle at hand the Gradle plugin, into the local repository
    Install,
    /// Install a development build of the Maven plugin, and run `mvn test` in examples/shop
    Demo,
    /// Build the native files of every platform, and publish the plugins into target/dist/repository
    Dist {
        #[arg(value_name = "PLATFORM", value_parser = PossibleValuesParser::new(dist::NAMES), default_values = dist::NAMES)]
        platforms: Vec<String>,
        /// Stop after the native files, which go into target/dist/natives
        #[arg(long)]
        natives_only: bool,
    },
    /// Sign the Maven plugin of `dist` with gpg's default key, check it against Maven Central's rules, and pack it
    Bundle,
    /// Record and report with the native files of `dist` for other platforms, under Wine and QEMU
    Emulate {
        #[arg(value_name = "PLATFORM", value_parser = PossibleValuesParser::new(dist::emulate::NAMES), default_values = dist::emulate::NAMES)]
        platforms: Vec<String>,
    },
    /// Check test outcomes, lines, branches and probes on real suites, against the plain JVM and JaCoCo
    Corpus {
        #[arg(value_name = "NAME", value_parser = PossibleValuesParser::new(suite::real::NAMES), default_values = suite::real::NAMES)]
        names: Vec<String>,
    },
    /// Write sibling tests for real suites, count them, and run each suite with them
    Suggest {
        #[arg(value_name = "NAME", value_parser = PossibleValuesParser::new(suite::real::NAMES), default_values = &suite::real::NAMES[..2])]
        names: Vec<String>,
    },
    /// Draw the state machines of classes of real suites, and check what they show
    States,
    /// Generate tests for classes of real libraries and measure them with JaCoCo and PIT, or close joda-time's findings
    Generate {
        #[arg(value_enum, default_values = ["classes", "findings"])]
        parts: Vec<generate::Part>,
        /// For each class of a library
        #[arg(long, value_name = "SECONDS", default_value_t = 30)]
        budget: u32,
    },
    /// Compare commons-lang's own tests of one package with generated ones, and check that against JaCoCo and PIT
    Compare,
    /// Hold a contest of our two generators and EvoSuite, installing JDK 8 for it; it can be resumed
    Contest,
    /// Measure time and memory against JaCoCo and PIT, and print Markdown
    Bench {
        /// The suites, up to `start-up`, if none is named
        #[arg(value_name = "NAME", value_parser = PossibleValuesParser::new(bench::NAMES))]
        names: Vec<String>,
        #[command(flatten)]
        options: bench::Options,
    },
    /// Drive the HTML report of joda-time in Chromium, and take screenshots
    Tour,
    /// Fuzz the parsers, one after the other; installs cargo-fuzz if it is missing
    Fuzz {
        #[arg(value_name = "NAME", value_parser = PossibleValuesParser::new(fuzz::NAMES), default_values = fuzz::NAMES)]
        names: Vec<String>,
        /// The time for each
        #[arg(long, value_name = "N", default_value_t = 600, value_parser = clap::value_parser!(u32).range(1..))]
        seconds: u32,
    },
}

fn main() -> ExitCode {
    // The harness reports a missing or failing tool by panicking, with a message meant for the user.
    panic::set_hook(Box::new(|panic| eprintln!("error: {}", panic.payload_as_str().unwrap_or("unknown cause"))));
    let result = match Task::parse() {
        Task::Test => test(),
        Task::Lint { fix } => lint::run(fix),
        Task::Matrix { jdk } => matrix::run(&jdk),
        Task::Compilers { compiler, versions } => compilers::run(compiler, &versions),
        Task::Mavens { versions } => matrix::mavens(&versions),
        Task::Gradle => gradle::run(),
        Task::Declarations => {
            declarations::write_for_maven(&files::workspace().join("maven-plugin/target/generated-sources/plugin"));
            declarations::write_for_gradle(&files::workspace().join("gradle-plugin/build/generated/declarations"));
            Ok(())
        }
        Task::Install => {
            install(&Profile::release());
            gradle::install();
            Ok(())
        }
        Task::Fuzz { names, seconds } => fuzz::run(&names, seconds),
        Task::Tour => tour::run(),
        Task::Demo => demo(),
        Task::Dist { platforms, natives_only } => dist::run(&platforms, natives_only),
        Task::Bundle => dist::central::run(),
        Task::Emulate { platforms } => dist::emulate::run_all(&platforms),
        Task::Generate { parts, budget } => generate::run(&parts, budget),
        Task::Compare => generate::compare::run(),
        Task::Contest => generate::contest::run(),
        Task::States => states::run(),
        Task::Suggest { names } => suggest::run(&names),
        Task::Corpus { names } => corpus::run(&names),
        Task::Bench { names, options } => bench::run(&names, &options),
    };
    if let Err(error) = &result {
        eprintln!("error: {error:#}");
    }
    ExitCode::from(u8::from(result.is_err()))
}

fn test() -> Result<()> {
    // Found out here once, rather than by every test after minutes of compiling.
    let jdk = Jdk::system();
    ensure!(
        jdk.feature() >= 17,
        "the tests need JDK 17 or newer, but {} is older; set JAVA_HOME",
        jdk.home().display()
    );
    firsthand_testkit::run(maven::command().arg("--version")).success();
    tools::install_missing(&firsthand_testkit::Tool::ALL)?;
    jdks::find_or_install(jdks::TOOLCHAIN)?;
    shell::run(&mut shell::cargo_test()?)
}

fn install(profile: &Profile) {
    eprintln!("Building Firsthand and its Maven plugin; the first time takes a few minutes");
    plugin::install(profile);
    eprintln!("Installed dev.firsthand:firsthand-maven-plugin:{}", plugin::VERSION);
}

/// It stays in the profile that this program was built in, so that no library is compiled twice.
fn demo() -> Result<()> {
    install(&Profile::current());
    eprintln!("This is a development build. `cargo xtask install` replaces it with a faster one");
    let shop = files::workspace().join("examples/shop");
    shell::run(maven::command().current_dir(shop).args(["--no-transfer-progress", "test"]))
}
