//! What a call that leaves the project's code may do behind its back. Owners are internal names.

/// The JDK, languages' runtimes, test frameworks, assertions, mocks, logs and plain values.
const HARMLESS: [&str; 22] = [
    "[",
    "java/",
    "javax/",
    "jdk/",
    "sun/",
    "kotlin/",
    "kotlinx/",
    "junit/",
    "org/junit/",
    "org/testng/",
    "org/opentest4j/",
    "org/hamcrest/",
    "org/assertj/",
    "org/easymock/",
    "org/mockito/",
    "io/mockk/",
    "io/kotest/",
    "com/google/common/",
    "org/slf4j/",
    "org/apache/commons/logging/",
    "org/apache/logging/",
    "org/openjdk/jmh/",
];

/// Parts of the JDK that reach a database or a registry of the whole JVM.
const STATEFUL: [&str; 8] = [
    "java/sql/Connection",
    "java/sql/DriverManager",
    "java/sql/PreparedStatement",
    "java/sql/Statement",
    "java/util/prefs/",
    "javax/management/",
    "javax/naming/",
    "javax/persistence/",
];

/// Whether it may keep what it is given, where new class loaders and other tests find it.
pub fn may_keep(owner: &str, name: &str) -> bool {
    let sets_property = owner == "java/lang/System" && name.starts_with("setPropert");
    sets_property || starts_with_any(owner, &STATEFUL) || !starts_with_any(owner, &HARMLESS)
}

pub fn may_reflect(owner: &str, name: &str) -> bool {
    match owner {
        "java/lang/reflect/Field" => name.starts_with("get"),
        "java/lang/invoke/MethodHandles$Lookup" => name.contains("Getter") || name.contains("VarHandle"),
        "java/io/ObjectOutputStream" => name.starts_with("write"),
        _ if owner.starts_with("java") => owner.starts_with("javax/xml/bind/"),
        _ if !starts_with_any(owner, &HARMLESS) => true,
        // Assertions that compare field by field.
        _ => ["Recursive", "Field", "Propert", "extracting", "refEq"].iter().any(|part| name.contains(part)),
    }
}

fn starts_with_any(owner: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| owner.starts_with(start))
}
