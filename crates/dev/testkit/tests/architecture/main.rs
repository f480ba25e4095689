//! Holds the sources to the layout that `docs/architecture.md` describes.

mod groups;
mod modules;
mod workspace;
