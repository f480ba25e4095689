//! The versions of Surefire and JUnit, in the order of their releases.

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version {
    numbers: [u32; 3],
    /// The N of `-MN`. A release comes after all its milestones.
    milestone: u32,
}

impl Version {
    pub fn of(text: &str) -> Self {
        let (numbers, qualifier) = text.split_once('-').unwrap_or((text, ""));
        let mut parts = numbers.split('.').map(|part| part.parse().unwrap_or_default());
        let milestone = qualifier.strip_prefix('M').and_then(|number| number.parse().ok());
        Self { numbers: [(); 3].map(|()| parts.next().unwrap_or_default()), milestone: milestone.unwrap_or(u32::MAX) }
    }
}

#[cfg(test)]
mod tests {
    use super::Version;

    #[test]
    fn milestones_come_before_their_release() {
        let versions = ["2.9", "2.22.2", "3.0.0-M4", "3.0.0-M10", "3.0.0", "3.6.0-M1", "3.6.0"].map(Version::of);
        assert!(versions.is_sorted_by(|earlier, later| earlier < later));
    }
}
