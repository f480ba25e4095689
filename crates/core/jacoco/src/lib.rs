//! JaCoCo's execution data (`.exec`) and XML reports, in and out. Callers bring the bytes; no file is opened here.
//!
//! | to | call |
//! |---|---|
//! | import `.exec` | [`Exec::read`] for each file, then [`Exec::probes_for`] for each class |
//! | import XML | [`Report::from_xml`] |
//! | export `.exec` | [`Exec::record`] for each class, then [`Exec::to_bytes`] |
//! | export XML | [`MeasuredClass::of_methods`] for each class, then [`Report::new`] and [`Report::write_xml`] |
//!
//! Names are internal names (`a/b/C$D`), and probes are numbered as in [`firsthand_probes::ClassPlan`].

mod error;
mod exec;
mod exec_format;
mod measure;
mod report;
mod xml;

pub use error::Error;
pub use exec::{Exec, Probes, Session};
pub use measure::{MeasuredClass, MeasuredMethod};
pub use report::{Class, Method, Package, Report, SourceFile};
pub use xml::MAX_XML_BYTES;
