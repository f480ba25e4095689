//! The test cluster, as EvoSuite calls it: the classes that a test in one package can use, their operations, and how
//! their types relate.

mod class;
mod generics;
mod static_setters;
mod test_cluster;

pub use self::class::{Class, ClassDescription, Operation, Visibility};
pub use self::generics::Constraints;
pub use self::test_cluster::{ClassCache, ClassSource, Loaded, TestCluster};
