//! The kinds of code that are ranked down.

/// Why a maintainer would hardly test some code.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Minor {
    Benchmark,
    Example,
    TestSupport,
    Generated,
    /// A `main` method, and what serves only that.
    Main,
    /// Configuration and hints that a framework reads as it starts, and static initializers.
    StartUp,
    /// `equals`, `hashCode` and `toString` as an IDE writes them.
    Boilerplate,
    Deprecated,
    /// Nothing calls it, and it is no library's API.
    Unused,
    /// It guards against what should not happen.
    Defensive,
    Logging,
}
