//! Writes the drafted tests of all targets down, and keeps those that stand their proof. All share each JVM of it.

mod class_result;
mod new_classes;
mod steps;

pub use self::new_classes::is_meant_to_fail;
pub use self::steps::prove_all;
