//! Makes sequences and mutates them, as EvoSuite's test factory does. It never runs one.
//!
//! A [`SequenceBuilder`] draws on the [`Components`] of a search. Its methods are grouped by what they add: `calls`
//! into the class under test, `values`, `objects`, `stubs`, `seeds` from existing tests, and `mutations`.

mod builder;
mod calls;
mod components;
mod entry_points;
mod jdk_producers;
mod literal_mutations;
mod literals;
mod mutations;
mod object_pool;
mod objects;
mod producers;
mod seeds;
mod stub_classes;
mod stubs;
mod success_rates;
mod type_index;
mod values;
mod weighted;

pub use self::builder::SequenceBuilder;
pub use self::components::Components;
pub use self::entry_points::EntryPoints;
pub use self::literals::{number_literal, string_literal};
pub use self::producers::Producers;
pub use self::stub_classes::StubClasses;
pub use self::type_index::TypeIndex;
