//! The kinds of parts that a rule can judge, as JaCoCo has them.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Element {
    Bundle,
    Package,
    SourceFile,
    Class,
    Method,
}

impl Element {
    pub const ALL: [Self; 5] = [Self::Bundle, Self::Package, Self::SourceFile, Self::Class, Self::Method];

    pub fn name(self) -> &'static str {
        ["BUNDLE", "PACKAGE", "SOURCEFILE", "CLASS", "METHOD"][self as usize]
    }
}
