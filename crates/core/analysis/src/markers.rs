//! What annotations and supertypes say of the purpose of code.

use firsthand_classfile::{ClassFile, Member};

use crate::{Minor, names};

/// Simple names of annotations and supertypes.
#[rustfmt::skip]
const START_UP: &[&str] = &[
    "Configuration", "AutoConfiguration", "SpringBootApplication", "ConfigurationProperties", "Bean", "Provides",
    "PostConstruct", "PreDestroy", "RuntimeHintsRegistrar", "BeanFactoryInitializationAotProcessor",
    "BeanRegistrationAotProcessor", "CommandLineRunner", "ApplicationRunner", "WebMvcConfigurer", "WebFluxConfigurer",
    "SpringBootServletInitializer", "ServletContextListener", "ServletContextInitializer", "WebApplicationInitializer",
    "ApplicationContextInitializer", "EnvironmentPostProcessor", "AbstractModule", "Application", "BaseJavaMigration",
];
/// The packages whose annotations and types [`START_UP`] means.
const FRAMEWORKS: &[&str] = &[
    "org/springframework/",
    "jakarta/",
    "javax/",
    "io/micronaut/",
    "com/google/",
    "dagger/",
    "org/flywaydb/",
    "io/dropwizard/",
    "javafx/",
];

/// By its annotations and supertypes.
pub(crate) fn of_class(class: &ClassFile<'_>) -> Option<Minor> {
    let annotations = class.annotations().unwrap_or_default().into_iter().map(names::class_of_descriptor);
    annotations.chain(class.interfaces()).chain(class.super_name()).find_map(of_marker)
}

pub(crate) fn of_method(class: &ClassFile<'_>, method: &Member<'_>) -> Option<Minor> {
    class.annotations_of(method).ok()?.into_iter().map(names::class_of_descriptor).find_map(of_marker)
}

fn of_marker(name: &str) -> Option<Minor> {
    let starts_with_any = |packages: &[&str]| packages.iter().any(|package| name.starts_with(package));
    if starts_with_any(&["org/openjdk/jmh/", "com/google/caliper/", "kotlinx/benchmark/"]) {
        return Some(Minor::Benchmark);
    }
    let simple_name = name.rsplit('/').next().unwrap_or(name);
    (starts_with_any(FRAMEWORKS) && START_UP.contains(&simple_name)).then_some(Minor::StartUp)
}
