//! The JVM's limits of size, at the last value that fits and the first that does not.

use firsthand_classfile::{ClassFile, Code, CodeEditor, Constant, Error, Insn, Operand, Result, access, op};

fn nops(count: usize) -> Vec<Insn> {
    vec![Insn::simple(op::NOP); count]
}

fn returning(insns: Vec<Insn>) -> Code {
    Code::straight(1, 1, [insns, vec![Insn::simple(op::RETURN)]].concat())
}

/// Also checks that a refused edit leaves the method as it was.
fn edited(code: &Code, extra_stack: u16, change: impl FnOnce(&mut CodeEditor<'_>)) -> Result<Code> {
    let mut class = ClassFile::new(49, access::PUBLIC, "A").unwrap();
    class.add_method(access::STATIC, "run", "(I)V", code).unwrap();
    let before = class.to_bytes().unwrap();
    let mut editor = CodeEditor::new(code, extra_stack);
    change(&mut editor);
    editor.apply(&mut class, 0).inspect_err(|_| assert!(class.to_bytes().unwrap() == before))?;
    Ok(class.code(&class.methods[0])?.unwrap())
}

#[test]
fn method_may_fill_65535_bytes() {
    let grown = |by| edited(&returning(nops(65_000)), 0, |editor| editor.on_entry(nops(by)));
    assert_eq!(grown(534).unwrap().insns.len(), 65_535);
    assert_eq!(grown(535), Err(Error::CodeTooLong));
}

#[test]
fn jump_may_fill_its_range_in_either_direction() {
    let jump = |to| vec![Insn::push(0), Insn::new(op::IFEQ, Operand::Jump(to))];
    let forward = |by| edited(&returning([jump(3), nops(1)].concat()), 0, |editor| editor.before(2, nops(by)));
    assert_eq!(forward(32_763).unwrap().insns[1].jump_target(), Some(32_766));
    assert_eq!(forward(32_764), Err(Error::JumpTooFar));
    let backward = |by| edited(&returning(jump(0)), 0, |editor| editor.before(0, nops(by)));
    assert_eq!(backward(32_767).unwrap().insns[32_768].jump_target(), Some(0));
    assert_eq!(backward(32_768), Err(Error::JumpTooFar));
}

#[test]
fn stack_and_variables_may_fill_65535_slots() {
    let code = returning(Vec::new());
    assert_eq!(edited(&code, 65_534, |_| {}).unwrap().max_stack, 65_535);
    assert_eq!(edited(&code, 65_535, |_| {}), Err(Error::CodeTooLong));
    assert_eq!(edited(&code, 0, |editor| assert_eq!(editor.scratch(65_534), 1)).unwrap().max_locals, 65_535);
    assert_eq!(edited(&code, 0, |editor| assert_eq!(editor.scratch(65_535), 1)), Err(Error::CodeTooLong));
}

#[test]
fn full_pool_refuses_more_and_still_writes() {
    let mut class = ClassFile::new(52, access::PUBLIC, "A").unwrap();
    let first = class.pool.add(Constant::Integer(-1)).unwrap();
    while class.pool.constants().len() < 65_534 {
        class.pool.add(Constant::Integer(class.pool.constants().len() as i32)).unwrap();
    }
    assert_eq!(class.pool.add(Constant::Long(0)), Err(Error::PoolFull), "a long takes two slots");
    assert_eq!(class.pool.add_utf8("last").unwrap().0, 65_534);
    assert_eq!(class.pool.add_utf8("more"), Err(Error::PoolFull));
    assert_eq!(class.pool.add(Constant::Integer(-1)), Ok(first));
    assert_eq!(ClassFile::parse(&class.to_bytes().unwrap()).unwrap().pool.constants(), class.pool.constants());
}

#[test]
fn text_constant_may_fill_65535_bytes() {
    let mut class = ClassFile::new(52, access::PUBLIC, "A").unwrap();
    // NUL takes two bytes.
    assert_eq!(class.pool.add_utf8(&"\0".repeat(32_768)), Err(Error::Malformed("text constant")));
    let text = "\0".repeat(32_767) + "x";
    let index = class.pool.add_utf8(&text).unwrap();
    assert_eq!(ClassFile::parse(&class.to_bytes().unwrap()).unwrap().pool.utf8(index), Ok(&*text));
}
