//! One file for each command: it parses, calls and prints.

mod affected;
mod baseline;
mod bench;
mod check;
mod compare;
mod finish;
mod generate;
mod mutate;
mod prepare;
mod report;
mod runtool;
mod states;
mod suggest;
mod why;

use crate::subcommand::Entry;

/// In the order of `firsthand --help`.
pub const ALL: &[Entry] = &[
    Entry::of::<prepare::Options>(),
    Entry::of::<affected::Options>(),
    Entry::of::<finish::Options>(),
    Entry::of::<report::Options>(),
    Entry::of::<check::Options>(),
    Entry::of::<baseline::Options>(),
    Entry::of::<why::Options>(),
    Entry::of::<suggest::Options>(),
    Entry::of::<mutate::Options>(),
    Entry::of::<states::Options>(),
    Entry::of::<generate::Options>(),
    Entry::of::<compare::Options>(),
    Entry::of::<bench::Options>(),
    Entry::of::<runtool::Options>(),
];
