//! Seeding, as EvoSuite calls it: the values that the class under test mentions, and those that existing tests build.

mod constants;
mod literal;
mod test_seeds;

pub use self::constants::Constants;
pub use self::literal::java_decimal;
pub use self::test_seeds::Seeds;
