//! Inserts code into a method, and moves jumps, handlers, debug tables and frames to match.
//!
//! Around an original instruction the result is laid out like this:
//!
//! ```text
//! start:  code on the fall-through edge; goto label
//! pad:    code on one jump edge;         goto label     (one pad per edge; the last needs no goto)
//! label:  code before the instruction
//!         a diversion: its test; ifeq own; its code; goto done
//! own:    the instruction
//! done:   nop                                           (only after a diversion that goes on)
//!         code after it
//! ```
//!
//! A pad sits beside its destination, so it can share that frame and those exception ranges, and the jump that leads to
//! it keeps its direction. The JIT compilers refuse a method in which code under a monitor lacks a handler.

use std::ops::Range;

use crate::code::Table;
use crate::frames::{self, Frame, Locals, Type};
use crate::{ClassFile, Code, Error, Handler, Insn, LineEntry, LocalVariable, Operand, PoolIndex, Result, infer, op};

/// The most types that the frames of one edited method may spell out.
const MAX_FRAME_TYPES: usize = 4 << 20;
/// In this version of class files frames are optional: where they are wrong, the JVM does without.
const FIRST_WITH_FRAMES: u16 = 50;

#[derive(Debug)]
pub struct CodeEditor<'c> {
    code: &'c Code,
    inserted: Vec<Insn>,
    edits: Vec<Edit>,
    catches: Vec<Catch>,
    added_local: Option<PoolIndex>,
    extra_locals: usize,
    extra_stack: u16,
}

#[derive(Debug)]
struct Edit {
    at: usize,
    place: Place,
    insns: Range<usize>,
}

#[derive(Debug)]
struct Catch {
    /// Original instructions.
    guarded: Range<usize>,
    /// The inserted instructions that handle what they throw.
    handler: Range<usize>,
}

/// In the order of the layout.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    Entry,
    FallThrough,
    JumpFrom(usize),
    Before,
    DiversionTest,
    Diversion,
    Instead,
    After,
}

/// Where an original instruction and its surroundings went.
#[derive(Debug, Clone, Copy, Default)]
struct Moved {
    start: usize,
    label: usize,
    insn: usize,
    /// Where a diversion that goes on meets the instruction's own way.
    done: Option<usize>,
}

#[derive(Debug, Clone, Copy)]
struct Pad {
    to: usize,
    from: usize,
    at: usize,
}

/// Where everything went in the new code.
struct Layout {
    /// For each original instruction, and for the end.
    moved: Vec<Moved>,
    /// By destination, then by source.
    pads: Vec<Pad>,
}

/// A frame that spells out all its types, at a new position.
struct FullFrame {
    at: usize,
    locals: Vec<Type>,
    stack: Vec<Type>,
}

impl<'c> CodeEditor<'c> {
    /// Inserted code may use `extra_stack` slots above what the stack holds where it is inserted.
    pub fn new(code: &'c Code, extra_stack: u16) -> Self {
        Self {
            code,
            inserted: Vec::new(),
            edits: Vec::new(),
            catches: Vec::new(),
            added_local: None,
            extra_locals: 0,
            extra_stack,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.edits.is_empty() && self.catches.is_empty()
    }

    /// Runs once when the method is entered, even if its first instruction heads a loop.
    pub fn on_entry(&mut self, insns: impl IntoIterator<Item = Insn>) {
        self.insert(0, Place::Entry, insns);
    }

    /// Runs when control falls from the instruction before `to` into it.
    pub fn on_fall_through(&mut self, to: usize, insns: impl IntoIterator<Item = Insn>) {
        self.insert(to, Place::FallThrough, insns);
    }

    /// Runs when the jump or switch at `from` goes to `to`.
    pub fn on_jump(&mut self, from: usize, to: usize, insns: impl IntoIterator<Item = Insn>) {
        // A subroutine is known by its first instruction, so a pad for each `jsr` would fail verification.
        if matches!(self.code.insns[from].op, op::GOTO | op::JSR) {
            self.before(from, insns);
        } else {
            self.insert(to, Place::JumpFrom(from), insns);
        }
    }

    /// Runs before the instruction, however it is reached.
    pub fn before(&mut self, at: usize, insns: impl IntoIterator<Item = Insn>) {
        self.insert(at, Place::Before, insns);
    }

    /// Runs when the instruction has completed, inside its exception ranges.
    pub fn after(&mut self, at: usize, insns: impl IntoIterator<Item = Insn>) {
        self.insert(at, Place::After, insns);
    }

    /// Runs when an exception that these instructions threw is about to leave the method. The code finds it on the
    /// stack, must leave it there, and can read only the added local. In a constructor the range must either start at 0
    /// and end before the call of `super` or `this`, or start after that call.
    pub fn on_throw(&mut self, range: Range<usize>, insns: impl IntoIterator<Item = Insn>) {
        let start = self.inserted.len();
        self.inserted.extend(insns.into_iter().chain([Insn::simple(op::ATHROW)]));
        self.catches.push(Catch { guarded: range, handler: start..self.inserted.len() });
    }

    /// Where `test` leaves a value other than 0, `instead` runs in the place of the instruction, which must not jump.
    /// It has to leave the stack as the instruction does, or the method. One instruction can have one diversion.
    pub fn divert(&mut self, at: usize, test: impl IntoIterator<Item = Insn>, instead: impl IntoIterator<Item = Insn>) {
        self.insert(at, Place::DiversionTest, test);
        self.insert(at, Place::Diversion, instead);
    }

    /// Replaces an instruction. If it jumps, the new one may jump to the same original position.
    pub fn replace(&mut self, at: usize, insn: Insn) {
        self.insert(at, Place::Instead, [insn]);
    }

    /// Declares one variable of the given class, live from the entry code on, and returns its slot. It comes after all
    /// others, whose numbers show in the messages of null pointer exceptions. Call this before [`Self::scratch`].
    pub fn add_local(&mut self, class: PoolIndex) -> u16 {
        self.added_local = Some(class);
        self.extra_locals = self.extra_locals.max(1);
        self.code.max_locals
    }

    /// The first of `slots` locals that are free within one piece of inserted code.
    pub fn scratch(&mut self, slots: usize) -> u16 {
        let taken = self.added_local.is_some();
        self.extra_locals = self.extra_locals.max(usize::from(taken) + slots);
        self.code.max_locals.saturating_add(taken.into())
    }

    fn insert(&mut self, at: usize, place: Place, insns: impl IntoIterator<Item = Insn>) {
        let start = self.inserted.len();
        self.inserted.extend(insns);
        self.edits.push(Edit { at, place, insns: start..self.inserted.len() });
    }

    /// Makes the edited code the body of the method at that position. On an error the method stays as it was.
    pub fn apply(mut self, class: &mut ClassFile<'_>, method: usize) -> Result<()> {
        self.edits.sort_by_key(|edit| (edit.at, edit.place));
        let (mut insns, layout) = self.lay_out();
        let loops_to_start = self.move_jumps(&mut insns, &layout)?;
        let tables = self.move_tables(&layout, loops_to_start, class, method)?;
        let handlers = self.move_handlers(&layout.moved);
        let mut code = Code { max_stack: 0, max_locals: 0, insns, handlers, tables };
        for catch in self.catches.iter().filter(|catch| !catch.guarded.is_empty()) {
            self.append_catch(catch, &layout.moved, &mut code, class, method)?;
        }
        code.max_stack = self.code.max_stack.checked_add(self.extra_stack).ok_or(Error::CodeTooLong)?;
        code.max_locals =
            u16::try_from(usize::from(self.code.max_locals) + self.extra_locals).map_err(|_| Error::CodeTooLong)?;
        class.set_code(method, &code)
    }

    /// Points the original jumps at their pads or new destinations. Returns whether any goes to the first instruction.
    fn move_jumps(&self, insns: &mut [Insn], Layout { moved, pads }: &Layout) -> Result<bool> {
        let mut loops_to_start = false;
        for (from, place) in moved[..self.code.insns.len()].iter().enumerate() {
            insns[place.insn].targets_mut(|target| {
                loops_to_start |= *target == 0;
                let pad = pads.binary_search_by_key(&(*target, from), |pad| (pad.to, pad.from));
                *target = pad.map_or(moved[*target].label, |found| pads[found].at);
                Ok(())
            })?;
        }
        Ok(loops_to_start)
    }

    fn move_handlers(&self, moved: &[Moved]) -> Vec<Handler> {
        let move_row = |row: &Handler| Handler {
            start: moved[row.start].start,
            end: moved[row.end].start,
            handler: moved[row.handler].label,
            catch_type: row.catch_type,
        };
        self.code.handlers.iter().map(move_row).collect()
    }

    fn move_tables(
        &self,
        layout: &Layout,
        loops_to_start: bool,
        class: &mut ClassFile<'_>,
        method: usize,
    ) -> Result<Vec<(PoolIndex, Table)>> {
        let moved = &layout.moved;
        // The entry code belongs to the first line, unless a breakpoint there would then miss the turns of a loop.
        let line_start = |at: usize| if at == 0 && !loops_to_start { 0 } else { moved[at].label };
        let variables = |rows: &[LocalVariable]| -> Vec<LocalVariable> {
            let bound = |at: usize| if at == 0 { 0 } else { moved[at].label };
            rows.iter().map(|row| LocalVariable { start: bound(row.start), end: bound(row.end), ..*row }).collect()
        };
        let mut tables = Vec::with_capacity(self.code.tables.len());
        let diverted = self.frames_of_diversions(moved, class, method)?;
        if !diverted.is_empty() && !self.code.tables.iter().any(|(_, table)| matches!(table, Table::Frames(_))) {
            let frames = self.move_frames(&[], &diverted, layout, class, method)?;
            tables.push((class.pool.add_utf8("StackMapTable")?, Table::Frames(frames)));
        }
        for (name, table) in &self.code.tables {
            let table = match table {
                Table::Lines(rows) => {
                    Table::Lines(rows.iter().map(|row| LineEntry { at: line_start(row.at), ..*row }).collect())
                }
                Table::Variables(rows) => Table::Variables(variables(rows)),
                Table::VariableTypes(rows) => Table::VariableTypes(variables(rows)),
                Table::Frames(rows) => Table::Frames(self.move_frames(rows, &diverted, layout, class, method)?),
                // These are type annotations, which hold byte offsets and which reflection cannot see.
                Table::Other(_) => continue,
            };
            tables.push((*name, table));
        }
        Ok(tables)
    }

    /// Puts the handler at the end of the new code.
    fn append_catch(
        &self,
        catch: &Catch,
        moved: &[Moved],
        code: &mut Code,
        class: &mut ClassFile<'_>,
        method: usize,
    ) -> Result<()> {
        let handler = code.insns.len();
        let start = moved[catch.guarded.start].start;
        let end = moved[catch.guarded.end].start;
        code.handlers.push(Handler { start, end, handler, catch_type: None });
        if class.major_version >= FIRST_WITH_FRAMES {
            let frame = self.catch_frame(handler, catch.guarded.start == 0, class, method)?;
            match code.tables.iter_mut().find(|(_, table)| matches!(table, Table::Frames(_))) {
                Some((_, Table::Frames(rows))) => rows.push(frame),
                _ => code.tables.push((class.pool.add_utf8("StackMapTable")?, Table::Frames(vec![frame]))),
            }
        }
        code.insns.extend_from_slice(&self.inserted[catch.handler.clone()]);
        Ok(())
    }

    fn catch_frame(&self, at: usize, is_from_start: bool, class: &mut ClassFile<'_>, method: usize) -> Result<Frame> {
        let mut locals = vec![frames::TOP; self.code.max_locals.into()];
        if let Some(this) = locals.first_mut().filter(|_| is_from_start && class.methods[method].name() == "<init>") {
            *this = frames::UNINITIALIZED_THIS;
        }
        locals.extend(self.added_local.map(Type::Object));
        let stack = vec![Type::Object(class.pool.add_class("java/lang/Throwable")?)];
        Ok(Frame { at, locals: Locals::Full(locals), stack })
    }

    /// The new instructions, in which original jumps still name original positions.
    fn lay_out(&self) -> (Vec<Insn>, Layout) {
        let mut out = Vec::with_capacity(self.code.insns.len() + self.inserted.len() + 8);
        let mut moved = Vec::with_capacity(self.code.insns.len() + 1);
        let mut pads = Vec::new();
        let mut gotos = Vec::new();
        let mut edits = self.edits.iter().peekable();
        for (at, insn) in self.code.insns.iter().enumerate() {
            // Emits the edits up to a place, and says whether there were any.
            let emit = |edits: &mut std::iter::Peekable<std::slice::Iter<'_, Edit>>, place, out: &mut Vec<Insn>| {
                let length = out.len();
                while let Some(edit) = edits.next_if(|edit| edit.at == at && edit.place == place) {
                    out.extend_from_slice(&self.inserted[edit.insns.clone()]);
                }
                out.len() > length
            };
            emit(&mut edits, Place::Entry, &mut out);
            let start = out.len();
            emit(&mut edits, Place::FallThrough, &mut out);
            let mut reachable = at == 0 || self.code.insns[at - 1].falls_through();
            while let Some(Place::JumpFrom(from)) = edits.peek().filter(|edit| edit.at == at).map(|edit| edit.place) {
                if reachable {
                    gotos.push(out.len());
                    out.push(Insn::simple(op::NOP));
                }
                pads.push(Pad { to: at, from, at: out.len() });
                emit(&mut edits, Place::JumpFrom(from), &mut out);
                reachable = true;
            }
            let label = out.len();
            for goto in gotos.drain(..) {
                out[goto] = Insn::new(op::GOTO, Operand::Jump(label));
            }
            emit(&mut edits, Place::Before, &mut out);
            let mut rejoins = false;
            if emit(&mut edits, Place::DiversionTest, &mut out) {
                let test = out.len();
                out.push(Insn::simple(op::NOP));
                emit(&mut edits, Place::Diversion, &mut out);
                rejoins = out[out.len() - 1].falls_through();
                if rejoins {
                    out.push(Insn::new(op::GOTO, Operand::Jump(out.len() + 2)));
                }
                out[test] = Insn::new(op::IFEQ, Operand::Jump(out.len()));
            }
            moved.push(Moved { start, label, insn: out.len(), done: rejoins.then_some(out.len() + 1) });
            if !emit(&mut edits, Place::Instead, &mut out) {
                out.push(insn.clone());
            }
            if rejoins {
                out.push(Insn::simple(op::NOP));
            }
            emit(&mut edits, Place::After, &mut out);
        }
        moved.push(Moved { start: out.len(), label: out.len(), insn: out.len(), done: None });
        (out, Layout { moved, pads })
    }

    /// The frames where the ways of each diversion part and meet, by their new positions.
    fn frames_of_diversions(
        &self,
        moved: &[Moved],
        class: &mut ClassFile<'_>,
        method: usize,
    ) -> Result<Vec<FullFrame>> {
        let places: Vec<_> =
            self.edits.iter().filter(|edit| edit.place == Place::Diversion).map(|edit| edit.at).collect();
        if places.is_empty() || class.major_version < FIRST_WITH_FRAMES {
            return Ok(Vec::new());
        }
        let states = match infer::around(class, method, self.code, &places) {
            Err(_) if class.major_version == FIRST_WITH_FRAMES => return Ok(Vec::new()),
            states => states?,
        };
        let positions = places.iter().flat_map(|at| [Some(moved[*at].insn), moved[*at].done]);
        let frames = positions.zip(states.iter().flatten());
        Ok(frames
            .filter_map(|(at, state)| Some(FullFrame { at: at?, locals: state.locals(), stack: state.stack() }))
            .collect())
    }

    fn move_frames(
        &self,
        rows: &[Frame],
        diverted: &[FullFrame],
        Layout { moved, pads }: &Layout,
        class: &mut ClassFile<'_>,
        method: usize,
    ) -> Result<Vec<Frame>> {
        let move_types = |types: &[Type]| -> Vec<Type> {
            let move_type = |value: &Type| {
                if let Type::Uninitialized(at) = value { Type::Uninitialized(moved[*at].insn) } else { *value }
            };
            types.iter().map(move_type).collect()
        };
        let mut current = infer::initial_locals(class, method)?;
        let mut previous = current.clone();
        let mut out = Vec::with_capacity(rows.len() + pads.len());
        let mut types = 0;
        let mut add = |at: usize, locals: &[Type], stack: &[Type]| {
            let mut locals = move_types(locals);
            if let Some(class) = self.added_local {
                let used: usize = locals.iter().map(|local| local.slots()).sum();
                let unused =
                    usize::from(self.code.max_locals).checked_sub(used).ok_or(Error::Malformed("stack map"))?;
                locals.extend(std::iter::repeat_n(frames::TOP, unused).chain([Type::Object(class)]));
            }
            types += locals.len() + stack.len();
            if types > MAX_FRAME_TYPES {
                return Err(Error::CodeTooLong);
            }
            let stored =
                if locals == previous && stack.len() < 2 { Locals::Same } else { Locals::Full(locals.clone()) };
            out.push(Frame { at, locals: stored, stack: move_types(stack) });
            previous = locals;
            Ok(())
        };
        let mut pads = pads.iter().peekable();
        let mut diverted = diverted.iter().peekable();
        for row in rows {
            while let Some(frame) = diverted.next_if(|frame| frame.at < moved[row.at].start) {
                add(frame.at, &frame.locals, &frame.stack)?;
            }
            row.locals.apply(&mut current)?;
            while pads.next_if(|pad| pad.to < row.at).is_some() {}
            let own_pads = std::iter::from_fn(|| pads.next_if(|pad| pad.to == row.at)).map(|pad| pad.at);
            own_pads.chain([moved[row.at].label]).try_for_each(|at| add(at, &current, &row.stack))?;
        }
        for frame in diverted {
            add(frame.at, &frame.locals, &frame.stack)?;
        }
        Ok(out)
    }
}
