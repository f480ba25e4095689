//! What all classes of one project share while their machines are made.

use std::cell::OnceCell;

use firsthand_analysis::DirectCalls;
use firsthand_report::TestIndex;
use firsthand_testwriter::read::{Bytecode, TestClasses};
use firsthand_worker::{Compiler, Context, Result, Suites, Supervisor};

use crate::options::Options;

#[derive(Debug)]
pub struct Extractor<'a> {
    pub context: Context<'a>,
    pub options: &'a Options,
    pub supervisor: &'a Supervisor,
    pub bytecode: Bytecode<'a>,
    pub direct_calls: DirectCalls<'a>,
    pub test_index: TestIndex<'a>,
    pub test_classes: TestClasses,
    pub suites: Suites,
    compiler: OnceCell<Compiler<'a>>,
}

impl<'a> Extractor<'a> {
    pub fn new(context: Context<'a>, options: &'a Options, supervisor: &'a Supervisor) -> Result<Self> {
        Ok(Self {
            bytecode: Bytecode::new(context.classes),
            direct_calls: DirectCalls::new(context.analysis),
            test_index: TestIndex::new(&context.analysis.traces),
            test_classes: TestClasses::read(context.project())?,
            suites: Suites::read(context.project())?,
            compiler: OnceCell::new(),
            context,
            options,
            supervisor,
        })
    }

    /// It is started for the first class that has gaps.
    pub fn compiler(&self) -> Result<&Compiler<'_>> {
        if let Some(compiler) = self.compiler.get() {
            return Ok(compiler);
        }
        let compiler = self.supervisor.compiler()?;
        Ok(self.compiler.get_or_init(|| compiler))
    }
}
