//! Tells the JDK's classes from all others.

pub fn is_jdk_class(class: &str) -> bool {
    ["java.", "javax.", "jdk.", "sun."].iter().any(|package| class.starts_with(package))
}
