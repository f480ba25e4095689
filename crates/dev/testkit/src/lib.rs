//! The harness for everything that needs a real JVM: JDKs, Maven artifacts, compilers, the built product and scratch
//! projects. It knows Firsthand only by its command line, so it depends on none of the other crates.
//!
//! Every function panics with the cause and the next step when a tool is missing or fails. A test never skips.
//!
//! ```no_run
//! use firsthand_testkit::{Project, maven};
//!
//! let project = Project::builder()
//!     .main("shop/Cart.java", "package shop; public class Cart { public int size() { return 0; } }")
//!     .test("CartTest.java", "public class CartTest { @org.junit.Test public void t() { new shop.Cart().size(); } }")
//!     .libraries(maven::junit4())
//!     .compile();
//! let recording = project.prepare();
//! recording.jvm().after(["-Xverify:all"]).junit4(&["CartTest"]).run().success();
//! assert_eq!(recording.report()["tests"]["count"], 1);
//! ```

pub mod browser;
pub mod compile;
pub mod declarations;
pub mod edits;
pub mod files;
pub mod gradle;
pub mod hostile;
pub mod jacoco;
mod jdk;
mod jvm;
pub mod maven;
pub mod pit;
pub mod plugin;
mod process;
mod product;
mod project;
mod recording;
pub mod schema;
mod tool;

pub use jdk::Jdk;
pub use jvm::Jvm;
pub use process::{Outcome, class_path, run};
pub use product::{Profile, agent, cli};
pub use project::{Project, ProjectBuilder};
pub use recording::Recording;
pub use tool::Tool;
