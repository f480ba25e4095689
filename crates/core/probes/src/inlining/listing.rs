//! A method in the terms that a copy shares with its original: no constant pool, and the lines of the source.

use std::ops::Range;
use std::sync::Arc;

use firsthand_classfile::{ClassFile, Code, Insn, InternalName, LineMapping, Member};

use super::token::{self, Token};
use super::variable::Variable;
use crate::{Position, flow};

#[derive(Debug)]
pub(super) struct Listing {
    pub insns: Vec<Insn>,
    pub tokens: Vec<Token>,
    pub origins: Vec<Option<Origin>>,
    pub variables: Vec<Variable>,
    pub catches: Vec<Catch>,
}

/// Where an instruction is written.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct Origin {
    pub class: Arc<str>,
    pub line: u32,
}

#[derive(Debug)]
pub(super) struct Catch {
    pub range: Range<usize>,
    pub handler: usize,
    /// `None` for a `finally`.
    pub class: Option<InternalName>,
}

/// A way from one instruction to the next.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Edge {
    /// Where a probe on it would stand.
    pub position: Position,
    pub to: usize,
}

/// Maps the line numbers of a class file to the source.
pub(super) struct SourceLines {
    class: Arc<str>,
    /// By output line.
    copied: Vec<LineMapping>,
}

impl SourceLines {
    pub fn of(class: &ClassFile<'_>) -> Self {
        let mut copied = class.source_map().map(|map| map.mappings).unwrap_or_default();
        copied.sort_by_key(|mapping| mapping.output_line);
        Self { class: class.name().into(), copied }
    }

    fn origin(&self, line: u32) -> Origin {
        let candidates = &self.copied[..self.copied.partition_point(|mapping| mapping.output_line <= line)];
        let mapped = candidates.last().and_then(|mapping| {
            let line = mapping.input_of(line)?;
            Some(Origin { class: Arc::clone(&mapping.class), line })
        });
        mapped.unwrap_or_else(|| Origin { class: Arc::clone(&self.class), line })
    }
}

impl Listing {
    pub fn new(class: &ClassFile<'_>, member: &Member<'_>, code: &Code, lines: &SourceLines) -> Self {
        let variables = code.local_variables().map(|variable| {
            let name = class.pool.utf8(variable.name).unwrap_or_default();
            // With `-Xuse-inline-scopes-numbers`, numbers follow a backslash.
            let name = name.split('\\').next().unwrap_or(name).trim_end_matches("$iv");
            Variable { name: name.to_owned(), slot: variable.slot, range: variable.start..variable.end }
        });
        let variables: Vec<_> = variables.collect();
        let catches = code.handlers.iter().map(|row| Catch {
            range: row.start..row.end,
            handler: row.handler,
            class: row.catch_type.and_then(|index| class.pool.class_name(index).ok()).map(InternalName::from),
        });
        Self {
            insns: code.insns.clone(),
            tokens: token::of_method(&class.pool, member, &code.insns, &variables),
            origins: code.lines().into_iter().map(|line| Some(lines.origin(line?.into()))).collect(),
            variables,
            catches: catches.collect(),
        }
    }

    pub fn origin(&self, at: usize) -> Option<&Origin> {
        self.origins.get(at)?.as_ref()
    }

    pub fn first_with_line(&self) -> Option<usize> {
        self.origins.iter().position(Option::is_some)
    }

    /// Where the body of the inline function of this name starts.
    pub fn body_start(&self, function: &str) -> Option<usize> {
        let markers = self.variables.iter().filter(|variable| variable.function_name() == Some(function));
        markers.map(|marker| marker.range.start).min()
    }

    /// The fall-through first, if there is one, then the jumps.
    pub fn edges(&self, from: usize) -> Vec<Edge> {
        let mut edges = Vec::new();
        if self.insns[from].falls_through() && from + 1 < self.insns.len() {
            edges.push(Edge { position: Position::FallThrough { to: from + 1 }, to: from + 1 });
        }
        flow::for_each_jump(&self.insns[from], |branch, to| {
            edges.push(Edge { position: Position::Jump { from, branch, to }, to });
        });
        // A coroutine goes on at one place, whether it had to wait or not.
        if let Token::Resumption { at } = self.tokens[from] {
            edges.retain(|edge| edge.to == at);
        }
        edges
    }
}
