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

/// Whether it may call the project's code, or look at its classes, in ways that no class file shows.
pub(crate) fn may_use_reflection(owner: &str, name: &str) -> bool {
    const REFLECTIVE: [&str; 7] = [
        "java/beans/",
        "java/io/Object",
        "java/lang/invoke/MethodHandle",
        "java/lang/reflect/",
        "java/util/ResourceBundle",
        "java/util/ServiceLoader",
        "kotlin/reflect/",
    ];
    let is_reflective_class_method = owner == "java/lang/Class"
        && ["newInstance", "Annotation", "Field", "Method", "Constructor"].iter().any(|part| name.contains(part));
    is_reflective_class_method || starts_with_any(owner, &REFLECTIVE) || may_reflect(owner, name)
}

/// Whether it sets a field by reflection, or gets the object in one.
pub(crate) fn accesses_field(owner: &str, name: &str) -> bool {
    const ENDINGS: [&str; 3] = ["Field", "FieldValue", "InternalState"];
    match owner {
        "java/lang/reflect/Field" => name == "get" || (name.starts_with("set") && name != "setAccessible"),
        "java/lang/invoke/MethodHandles$Lookup" => name.contains("Setter") || may_reflect(owner, name),
        "sun/misc/Unsafe" => name.ends_with("FieldOffset"),
        _ if owner.starts_with("kotlin/reflect/KMutableProperty") => true,
        _ if owner.starts_with("java") => false,
        // The helpers of Spring, Commons Lang, PowerMock and JUnit.
        _ => {
            starts_with_any(name, &["get", "set", "read", "write", "tryToRead"])
                && ENDINGS.iter().any(|ending| name.ends_with(ending))
        }
    }
}

/// Whether it may read a file, a resource or a variable, or talk to another process.
pub(crate) fn may_read_input(owner: &str, name: &str) -> bool {
    const READING: [&str; 16] = [
        "com/google/common/io/",
        "java/util/Scanner",
        "javax/imageio/",
        "javax/xml/",
        "org/assertj/core/util/",
        "java/io/",
        "java/lang/Process",
        "java/lang/Runtime",
        "java/net/",
        "java/nio/",
        "java/sql/",
        "java/util/ResourceBundle",
        "java/util/ServiceLoader",
        "java/util/jar/",
        "java/util/zip/",
        "kotlin/io/",
    ];
    let is_lookup = name.starts_with("getResource") || name.starts_with("getSystemResource") || name == "getenv";
    is_lookup || starts_with_any(owner, &READING) || !starts_with_any(owner, &HARMLESS)
}

/// Whether, going by its name, it changes its receiver, or as a static method its first argument.
pub(crate) fn may_mutate(owner: &str, name: &str) -> bool {
    const VERBS: [&str; 27] = [
        "accumulate",
        "add",
        "append",
        "arraycopy",
        "clear",
        "compareAnd",
        "compute",
        "decrement",
        "delete",
        "fill",
        "getAnd",
        "increment",
        "insert",
        "invalidate",
        "lazySet",
        "load",
        "merge",
        "offer",
        "poll",
        "pop",
        "push",
        "put",
        "register",
        "remove",
        "replace",
        "retain",
        "set",
    ];
    let is_mutator = starts_with_any(name, &VERBS) || ["sort", "reset", "update", "unregister"].contains(&name);
    !is_immutable(owner) && (is_mutator || name == "updateAndGet" || fills_cache(owner, name))
}

/// Whether it is one of the JDK's values, which never change and hold no object of the project.
pub(crate) fn is_immutable(class: &str) -> bool {
    const VALUES: [&str; 13] = [
        "java/io/File",
        "java/lang/Boolean",
        "java/lang/Class",
        "java/lang/Double",
        "java/lang/Integer",
        "java/lang/Long",
        "java/lang/String",
        "java/net/URI",
        "java/nio/charset/Charset",
        "java/nio/file/Path",
        "java/util/Locale",
        "java/util/UUID",
        "java/util/regex/Pattern",
    ];
    VALUES.contains(&class) || starts_with_any(class, &["java/math/", "java/time/"])
}

/// Whether a value of this descriptor is a primitive or [immutable](is_immutable).
pub(crate) fn is_value(descriptor: &str) -> bool {
    let class = descriptor.strip_prefix('L').map(|name| name.trim_end_matches(';'));
    class.map_or(!descriptor.starts_with('['), is_immutable)
}

/// Whether it stores a value only if there is none yet.
pub(crate) fn fills_cache(owner: &str, name: &str) -> bool {
    name.ends_with("IfAbsent") || (owner.ends_with("Cache") && ["get", "getUnchecked", "getAll"].contains(&name))
}

/// Whether, going by its name, it writes to a database.
pub(crate) fn may_store(name: &str) -> bool {
    starts_with_any(name, &["save", "persist", "insert", "update", "batchUpdate", "delete", "execute"])
}

/// Whether, going by its name, a library calls it for each value or request, rather than once to keep the answer.
pub(crate) fn is_called_each_time(callback: &str) -> bool {
    const VERBS: [&str; 24] = [
        "accept",
        "after",
        "before",
        "close",
        "compare",
        "convert",
        "deserialize",
        "doFilter",
        "equals",
        "format",
        "handle",
        "hashCode",
        "invoke",
        "isValid",
        "on",
        "parse",
        "postHandle",
        "preHandle",
        "print",
        "read",
        "serialize",
        "toString",
        "validate",
        "write",
    ];
    starts_with_any(callback, &VERBS)
}

/// Whether a library that reads this file while it works for a Spring or Quarkus context keeps it only in that context.
/// `library` is the first two parts of a package.
pub(crate) fn keeps_in_context(library: &str, file: &str) -> bool {
    const MANAGED: [&str; 4] = ["freemarker/cache", "org/flywaydb", "org/springframework", "org/thymeleaf"];
    // What Spring reads once for the JVM: its own set-up, and that of the logs.
    const OF_JVM: [&str; 5] = ["spring.", "log4j", "logback", "logging", "mime.types"];
    let name = file.rsplit('/').next().unwrap_or(file);
    MANAGED.contains(&library) && !starts_with_any(name, &OF_JVM)
}

/// Whether it is one of the JDK's common classes that nobody can extend.
pub(crate) fn is_final(owner: &str) -> bool {
    owner.starts_with("java/lang/String")
        || ["java/lang/Class", "java/lang/Integer", "java/lang/Long", "java/util/Locale"].contains(&owner)
}

/// Whether it is of the JDK, a language's runtime, a test framework or the like.
pub(crate) fn is_harmless(owner: &str) -> bool {
    starts_with_any(owner, &HARMLESS)
}

/// Whether a library's type may have a method of this name, which a subclass would override.
pub(crate) fn may_declare(owner: &str, method: &str) -> bool {
    match owner {
        "java/io/Serializable" | "java/lang/Cloneable" | "java/util/RandomAccess" => false,
        "junit/framework/TestCase" => ["setUp", "tearDown", "runTest", "runBare", "run"].contains(&method),
        "java/lang/Object" | "java/lang/Enum" | "java/lang/Record" => {
            ["clone", "equals", "finalize", "hashCode", "toString"].contains(&method)
        }
        "java/io/Closeable" | "java/lang/AutoCloseable" => method == "close",
        "java/lang/Comparable" => method == "compareTo",
        "java/lang/Runnable" => method == "run",
        _ => true,
    }
}

fn starts_with_any(owner: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| owner.starts_with(start))
}
