//! Holds our reading, filtering, counting and writing against JaCoCo itself.

mod compilers;
mod formats;
mod libraries;
mod oracle;
