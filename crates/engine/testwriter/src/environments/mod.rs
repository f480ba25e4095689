//! Two machines that differ from this one in all that a test must not depend on.
//!
//! Both have another user, home, number of cores, time zone, language and order of hash tables. The altered one has
//! other values in all variables and properties. The minimal one lacks the variables that the build does not set, and has
//! another JDK.

mod environment;
mod fit;
mod hash_order;
mod jdks;
mod values;

use std::num::NonZero;
use std::path::Path;
use std::time::Duration;

use firsthand_worker::{Compiler, Error, Result, Supervisor};

use self::environment::Jdk;
pub use self::environment::{Environment, Overrides};
use self::fit::LoadCheck;
use self::hash_order::HashOrder;
use self::values::Change;
use crate::read::Bytecode;

/// The major version of a class file, less this, is the feature version of the oldest JDK that loads it.
const MAJOR_VERSION_OFFSET: u32 = 44;

#[derive(Debug)]
pub struct OtherEnvironments {
    /// With other values in all variables and properties.
    pub altered: Environment,
    /// With fewer variables, and another JDK if one is installed that can run the classes.
    pub minimal: Environment,
}

/// Who uses a machine, and where.
struct Profile {
    user: &'static str,
    time_zone: &'static str,
    language: &'static str,
    country: &'static str,
    hash_order: HashOrder,
}

const ALTERED: Profile = Profile {
    user: "eastern-user",
    time_zone: "Pacific/Chatham",
    language: "de",
    country: "CH",
    hash_order: HashOrder::Reversed,
};
const MINIMAL: Profile = Profile {
    user: "west",
    time_zone: "Pacific/Pago_Pago",
    language: "tr",
    country: "TR",
    hash_order: HashOrder::Scattered,
};

impl OtherEnvironments {
    /// For tests of the `subjects`, which are binary names. What one of them needs to be loaded at all, such as a
    /// property of the build or the project's JDK, stays as it is here.
    pub fn new(
        supervisor: &Supervisor,
        compiler: &Compiler<'_>,
        bytecode: &Bytecode<'_>,
        subjects: &[&str],
        timeout: Duration,
    ) -> Result<Self> {
        let launch = &supervisor.project().launch;
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        let check = LoadCheck::new(supervisor, compiler, subjects, timeout)?;
        let make_altered = || {
            let mut altered = ALTERED.environment(supervisor, 2 * cores + 1)?;
            altered.values = values::changed(launch, bytecode);
            // Identity hashes are a sequence that starts alike in every JVM; this is another one.
            altered.options.extend(["-XX:+UnlockExperimentalVMOptions", "-XX:hashCode=0"].map(str::to_owned));
            altered.machine.extend(other_build_of(supervisor.jdk()));
            check.fitted(altered)
        };
        let make_minimal = || {
            let mut minimal = MINIMAL.environment(supervisor, if cores == 1 { 2 } else { 1 })?;
            minimal.values = values::removed(launch);
            minimal.other_jdk = other_jdk(supervisor, bytecode)?;
            check.fitted(minimal)
        };
        let (altered, minimal) = rayon::join(make_altered, make_minimal);
        Ok(Self { altered: altered?, minimal: minimal? })
    }
}

impl Profile {
    fn environment(&self, supervisor: &Supervisor, cores: usize) -> Result<Environment> {
        let home = supervisor.folder()?.to_string_lossy().into_owned();
        let mut machine = Vec::new();
        for (name, value) in [
            ("user.name", self.user),
            ("user.home", &home),
            ("user.timezone", self.time_zone),
            ("user.language", self.language),
            ("user.country", self.country),
        ] {
            machine.push(Change::Option { name: name.to_owned(), value: value.to_owned() });
            // The build may set it again once the JVM has started.
            machine.push(Change::Property { name: name.to_owned(), value: value.to_owned() });
        }
        let user = self.user;
        let variables =
            [("USER", user), ("USERNAME", user), ("LOGNAME", user), ("HOME", &home), ("USERPROFILE", &home)];
        for (name, value) in variables {
            machine.push(Change::Variable { name: name.to_owned(), value: value.to_owned() });
        }
        Ok(Environment {
            machine,
            // Early builds of JDK 8 cannot be told their cores.
            options: vec!["-XX:+IgnoreUnrecognizedVMOptions".to_owned(), format!("-XX:ActiveProcessorCount={cores}")],
            values: Vec::new(),
            own_jdk: reordered(supervisor, None, supervisor.jdk(), self.hash_order)?,
            other_jdk: None,
        })
    }
}

/// What another vendor's build of this JDK would say of itself.
fn other_build_of(feature: u32) -> Vec<Change> {
    let version = if feature < 9 { format!("1.{feature}.0_9999") } else { format!("{feature}.0.9999") };
    let versions = ["java.version", "java.runtime.version", "java.vm.version"].map(|name| (name, version.as_str()));
    let vendors = ["java.vendor", "java.vm.vendor"].map(|name| (name, "Another Vendor"));
    let all = versions.into_iter().chain(vendors);
    all.map(|(name, value)| Change::Property { name: name.to_owned(), value: value.to_owned() }).collect()
}

/// The newest installed JDK that is not the project's, and loads its classes and those of the new tests.
fn other_jdk(supervisor: &Supervisor, bytecode: &Bytecode<'_>) -> Result<Option<Jdk>> {
    let needed = bytecode.all().map(|(_, class)| u32::from(class.major_version).saturating_sub(MAJOR_VERSION_OFFSET));
    let oldest = needed.chain([supervisor.release(), 8]).max().unwrap_or_default();
    for jdk in jdks::installed().iter().filter(|jdk| jdk.feature != supervisor.jdk() && jdk.feature >= oldest) {
        match reordered(supervisor, Some(&jdk.java), jdk.feature, MINIMAL.hash_order) {
            Err(error) if error.is_ours() => return Err(error),
            // A broken installation is none of the project's business.
            Err(_) => {}
            Ok(jdk) => return Ok(Some(jdk)),
        }
    }
    Ok(None)
}

fn reordered(supervisor: &Supervisor, java: Option<&Path>, feature: u32, order: HashOrder) -> Result<Jdk> {
    let mut files = Vec::new();
    for (name, original) in supervisor.jdk_classes(java, &hash_order::CLASSES)? {
        let changed = order.apply(&original).map_err(|cause| {
            let class = name.replace('/', ".");
            let advice = "give `firsthand prepare` an OpenJDK build with --java";
            Error::Input(format!("cannot change the order of {class} on this JDK ({cause}); {advice}"))
        })?;
        files.push((format!("{name}.class"), changed));
    }
    let option = if feature < 9 { "-Xbootclasspath/p:" } else { "--patch-module=java.base=" };
    let hash_order = format!("{option}{}", supervisor.folder_with(files)?.display());
    Ok(Jdk { java: java.map(Path::to_owned), hash_order })
}
