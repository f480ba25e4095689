//! Gives a test class a probe at the entry of each method, and at each call that may reach application code.

use std::sync::Arc;

use firsthand_classfile::{
    BootstrapMethod, ClassFile, Code, CodeEditor, Constant, DynamicCallSite, Error, Insn, Member, Operand, PoolIndex,
    Result, op,
};
use firsthand_probes::Copies;
use firsthand_rundata::{Dependency, InlinedLine, InlinedProbes, MethodRef, Record, Via};
use rustc_hash::FxHashMap;

use super::inlined::{self, InlinedRanges};
use super::planned::JACOCO_INIT;
use super::probing;
use super::references::{Companion, Reference};
use super::rewritten::Rewritten;
use super::sites::{self, CallProbe, CallProbes, ProbedCall};
use crate::calls::{self, Calls, Invocation, Site, Target};
use crate::run_file::RunFile;
use crate::slots::Slot;
use crate::{footprint, runtime};

struct TestClass<'a, 'b> {
    class: ClassFile<'b>,
    calls: &'a Calls,
    run_file: &'a RunFile,
    inlined_ranges: InlinedRanges,
    call_probes: CallProbes,
    /// By opcode and the constant that names the method.
    classified: FxHashMap<(u8, PoolIndex), Option<ProbedCall>>,
    bootstraps: Vec<BootstrapMethod>,
    with_companion: bool,
    companion: Option<Companion>,
}

/// A call site that has its number.
struct ProbedSite {
    probe: CallProbe,
    site: u32,
}

/// `None` if the class has no code.
pub fn rewrite(
    class: ClassFile<'_>,
    calls: &Calls,
    run_file: &RunFile,
    with_companion: bool,
) -> Result<Option<Rewritten>> {
    let copies = inlined::copies_by_method(&class, &calls.index);
    let mut test = TestClass {
        calls,
        run_file,
        inlined_ranges: InlinedRanges::of(&class, &calls.index),
        call_probes: CallProbes::default(),
        classified: FxHashMap::default(),
        bootstraps: class.bootstrap_methods()?,
        with_companion,
        companion: None,
        class,
    };
    let is_kotlin = calls::is_kotlin(&test.class);
    let mut changed = false;
    for position in 0..test.class.methods.len() {
        let class = &test.class;
        let method = &class.methods[position];
        if method.name() == JACOCO_INIT {
            continue;
        }
        let is_stub = calls::forward_of(class, method, is_kotlin).is_some_and(|forward| forward.is_stub);
        let Some(code) = class.code(method)? else { continue };
        let name = method.name().to_owned();
        let descriptor = method.descriptor().to_owned();
        let caller = Arc::new(MethodRef { class: class.name().into(), name, descriptor });
        let entry = test.mark(run_file.dependency(Dependency::TestMethod(MethodRef::clone(&caller))))?;
        if is_stub || !test.probe_method(position, &code, &entry, &caller, copies.get(position))? {
            test.probe_only_entry(position, &code, entry, &caller)?;
        }
        changed = true;
    }
    if !changed {
        return Ok(None);
    }
    footprint::watch_initialiser(&mut test.class);
    let mut companion = None;
    if let Some(class) = &test.companion {
        test.class.set_bootstrap_methods(&test.bootstraps)?;
        companion = Some(class.to_bytes()?);
    }
    Ok(Some(Rewritten { bytes: test.class.to_bytes()?, companion }))
}

impl TestClass<'_, '_> {
    /// Says whether the method has room.
    fn probe_method(
        &mut self,
        position: usize,
        code: &Code,
        entry: &[Insn],
        caller: &Arc<MethodRef>,
        copies: Option<&Copies>,
    ) -> Result<bool> {
        let shown = || format!("{}.{}", caller.class.to_binary(), caller.name);
        for first_calls_only in [false, true] {
            let mut editor = CodeEditor::new(code, sites::EXTRA_STACK);
            editor.on_entry(entry.iter().cloned());
            self.mark_copies(code, copies, &mut editor)?;
            self.probe_calls(code, caller, first_calls_only, &mut editor)?;
            match editor.apply(&mut self.class, position) {
                Err(Error::CodeTooLong | Error::JumpTooFar) => continue,
                applied => applied?,
            }
            if first_calls_only {
                self.run_file
                    .warn(format!("{} is so long that only its first call of each method is recorded", shown()));
            }
            return Ok(true);
        }
        self.run_file.warn(format!("{} is too long for its calls to be recorded; split it", shown()));
        Ok(false)
    }

    fn probe_only_entry(&mut self, position: usize, code: &Code, entry: Vec<Insn>, method: &MethodRef) -> Result<()> {
        let mut editor = CodeEditor::new(code, 1);
        editor.on_entry(entry);
        match editor.apply(&mut self.class, position) {
            Err(Error::CodeTooLong | Error::JumpTooFar) => {
                self.run_file.note_gap(format!("{}.{} is too long for a probe", method.class.to_binary(), method.name));
                Ok(())
            }
            applied => applied,
        }
    }

    /// Gives probes to the copies of inline functions, and to any copied lines that those do not speak for.
    fn mark_copies(&mut self, code: &Code, copies: Option<&Copies>, editor: &mut CodeEditor<'_>) -> Result<()> {
        let lines = code.lines();
        for (place, probes) in copies.map(|copies| self.inlined_ranges.of_copies(copies, &lines)).unwrap_or_default() {
            let slot = self.run_file.single_probe(|probe| Record::InlinedProbes(InlinedProbes { probe, ..probes }));
            probing::insert_at(place, self.mark(slot)?, editor);
        }
        for (at, line) in self.inlined_ranges.of_application(code, &lines, &self.class.pool) {
            if copies.is_none_or(|copies| copies.unmatched_lines.binary_search(&at).is_ok()) {
                let slot = self.run_file.single_probe(|probe| Record::Inlined(InlinedLine { probe, ..line }));
                editor.before(at, self.mark(slot)?);
            }
        }
        Ok(())
    }

    /// The code that sets a slot; none if the JVM had no slot left.
    fn mark(&mut self, slot: Option<Slot>) -> Result<Vec<Insn>> {
        let Some(slot) = slot else { return Ok(Vec::new()) };
        let mark = runtime::invoke(&mut self.class.pool, &runtime::chunk_class(slot.chunk()), "mark", "(I)V")?;
        Ok(vec![Insn::push(slot.index()), mark])
    }

    fn probe_calls(
        &mut self,
        code: &Code,
        caller: &Arc<MethodRef>,
        first_calls_only: bool,
        editor: &mut CodeEditor<'_>,
    ) -> Result<()> {
        let lines = code.lines();
        let mut seen = rustc_hash::FxHashSet::default();
        for (at, insn) in code.insns.iter().enumerate() {
            if !insn.is_invoke() || self.inlined_ranges.contains(lines[at]) {
                continue;
            }
            let Some(constant) = insn.constant() else { continue };
            if first_calls_only && !seen.insert(constant) {
                continue;
            }
            let calls = self.calls;
            let add_site =
                |target, via| calls.add_site(Site { caller: Arc::clone(caller), line: lines[at], via, target });
            let call = if insn.op == op::INVOKEDYNAMIC {
                self.dynamic_call(at, constant, editor, add_site)?
            } else {
                self.classify(insn.op, constant)
                    .map(|ProbedCall { probe, target }| ProbedSite { probe, site: add_site(target, via(probe)) })
            };
            if let Some(ProbedSite { probe, site }) = call {
                self.call_probes.insert(probe, site, at, insn, editor, &mut self.class.pool)?;
            }
        }
        Ok(())
    }

    fn classify(&mut self, opcode: u8, constant: PoolIndex) -> Option<ProbedCall> {
        let classify = || sites::classify(&self.calls.index, opcode, self.class.pool.member(constant).ok()?);
        self.classified.entry((opcode, constant)).or_insert_with(classify).clone()
    }

    /// Redirects a method reference, or returns the probe that the instruction needs.
    fn dynamic_call(
        &mut self,
        at: usize,
        constant: PoolIndex,
        editor: &mut CodeEditor<'_>,
        add_site: impl Fn(Target, Via) -> u32,
    ) -> Result<Option<ProbedSite>> {
        let DynamicCallSite { bootstrap_method: number, name, descriptor: captured } =
            self.class.pool.call_site(constant)?;
        let mut bootstrap = self.bootstraps.get(number).ok_or(Error::Malformed("bootstrap method"))?.clone();
        if sites::is_groovy_call(self.class.pool.member(bootstrap.handle)?, name) {
            return Ok(Some(ProbedSite {
                probe: CallProbe::Dispatch,
                site: add_site(Target::Dynamic, Via::Dispatcher),
            }));
        }
        let captured = captured.to_owned();
        let Some(reference) = Reference::of(&bootstrap, &self.class.pool) else { return Ok(None) };
        // Its own methods are test code, and may be private, whatever the class file on disk says.
        let target = self.class.pool.member(reference.handle)?;
        let is_target = |own: &Member<'_>| own.name() == target.name && own.descriptor() == target.descriptor;
        if target.owner == self.class.name() && self.class.methods.iter().any(is_target) {
            return Ok(None);
        }
        let Some(ProbedCall { probe, target: Target::Method(invocation) }) =
            self.classify(reference.opcode, reference.handle)
        else {
            return Ok(None);
        };
        if !(reference.can_redirect && self.with_companion) {
            // Reported as it is made: the method that it names counts as called if the test enters it at all.
            let site = add_site(Target::Method(Invocation { is_virtual: false, ..invocation }), Via::MethodReference);
            return Ok(Some(ProbedSite { probe: CallProbe::Plain, site }));
        }
        let site = add_site(Target::Method(invocation), Via::MethodReference);
        let companion = match &mut self.companion {
            Some(companion) => companion,
            None => self.companion.insert(Companion::new(&self.class, site)?),
        };
        bootstrap.arguments[1] = companion.add(&reference, &captured, probe, site, &mut self.class.pool)?;
        let &Constant::InvokeDynamic(_, name_and_type) = self.class.pool.get(constant) else { return Ok(None) };
        let number = u16::try_from(self.bootstraps.len()).map_err(|_| Error::PoolFull)?;
        self.bootstraps.push(bootstrap);
        let redirected = self.class.pool.add(Constant::InvokeDynamic(number, name_and_type))?;
        editor.replace(at, Insn::new(op::INVOKEDYNAMIC, Operand::Pool(redirected)));
        Ok(None)
    }
}

fn via(probe: CallProbe) -> Via {
    match probe {
        CallProbe::Plain | CallProbe::Receiver => Via::Invoke,
        CallProbe::Reflection => Via::Reflection,
        CallProbe::Dispatch => Via::Dispatcher,
    }
}
