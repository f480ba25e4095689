//! `firsthand compare` and `firsthand bench`, with real JVMs.

mod contest;
mod suites;

use firsthand_testkit::{Project, maven};

const GRADE: &str = r#"package shop;
public class Grade {
  public static String of(int points) {
    if (points < 0) return "?";
    if (points < 50) return "F";
    if (points < 60) return "D";
    if (points < 70) return "C";
    if (points < 90) return "B";
    return "A";
  }
}"#;

const SIGN: &str = "package shop;
public class Sign {
  public static int of(int value) {
    return value < 0 ? -1 : 1;
  }
}";

/// It has no tests of its own.
fn project() -> Project {
    Project::builder().main("shop/Grade.java", GRADE).main("shop/Sign.java", SIGN).libraries(maven::junit5()).compile()
}
