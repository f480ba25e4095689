//! Holds our reading, filtering, counting and writing against JaCoCo itself.

mod compilers;
mod exec;
mod libraries;
mod oracle;
mod xml;
