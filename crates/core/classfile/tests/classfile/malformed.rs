//! Files that are not quite classes.

use std::borrow::Cow;

use firsthand_classfile::{ClassFile, Code, CodeEditor, Error, Insn, Result, access, op, rename_constants};

use crate::editor::{compiled, fixture};

#[test]
fn cut_extended_and_foreign_files_are_named_as_such() {
    let bytes = compiled(&fixture("Shapes"));
    for length in 4..bytes.len() {
        assert_eq!(ClassFile::parse(&bytes[..length]).err(), Some(Error::Truncated), "{length}");
    }
    assert_eq!(ClassFile::parse(&[&bytes[..], &[0]].concat()).err(), Some(Error::TrailingBytes));
    for foreign in [&b""[..], b"PK\x03\x04", b"class A {}"] {
        assert_eq!(ClassFile::parse(foreign).err(), Some(Error::NotAClass));
    }
    let mut changed = bytes.clone();
    changed[10] = 99;
    assert_eq!(ClassFile::parse(&changed).err(), Some(Error::UnknownConstant { index: 1, tag: 99 }));
}

#[test]
fn class_of_a_future_version_is_read() {
    let mut bytes = compiled(&fixture("Shapes"));
    bytes[4..8].copy_from_slice(&[0xff, 0xff, 0, 200]);
    let class = ClassFile::parse(&bytes).unwrap();
    assert_eq!((class.major_version, class.minor_version, class.name()), (200, 0xffff, "Shapes"));
    assert_eq!(class.to_bytes().unwrap(), bytes);
}

#[test]
fn any_changed_byte_gives_a_class_or_an_error() {
    let edit = |bytes: &[u8]| -> Result<Vec<u8>> {
        let mut class = ClassFile::parse(bytes)?;
        for method in 0..class.methods.len() {
            let Some(code) = class.code(&class.methods[method])? else { continue };
            let mut editor = CodeEditor::new(&code, 1);
            editor.add_local(class.pool.add_class("[Z")?);
            editor.on_entry([Insn::simple(op::NOP)]);
            editor.apply(&mut class, method)?;
        }
        class.to_bytes()
    };
    let original = compiled(&fixture("Shapes"));
    let mut refused = 0;
    for (at, change) in (0..original.len()).flat_map(|at| [(at, 1), (at, 0x80)]) {
        let mut bytes = original.clone();
        bytes[at] ^= change;
        match edit(&bytes) {
            Ok(edited) => assert!(ClassFile::parse(&edited).is_ok(), "byte {at}"),
            Err(_) => refused += 1,
        }
    }
    assert!((500..original.len()).contains(&refused), "{refused}");
}

#[test]
fn bad_instructions_are_refused() {
    let decode = |code: &[u8]| {
        let mut class = ClassFile::new(52, access::PUBLIC, "A").unwrap();
        class.add_method(access::STATIC, "run", "()V", &Code::straight(0, 0, Vec::new())).unwrap();
        let data = [&[0; 4][..], &(code.len() as u32).to_be_bytes(), code, &[0; 4]].concat();
        class.methods[0].attributes[0].data = Cow::Owned(data);
        class.code(&class.methods[0]).map(|code| code.unwrap().insns.len())
    };
    let switch = |op, numbers: [i32; 3]| [&[op, 0, 0, 0], numbers.map(i32::to_be_bytes).as_flattened()].concat();
    assert_eq!(decode(&[op::GOTO, 0, 3, op::RETURN]), Ok(2));
    assert_eq!(decode(&[op::GOTO, 0, 1, op::RETURN]), Err(Error::Malformed("code offset")), "into an instruction");
    assert_eq!(decode(&[op::GOTO, 0, 4, op::RETURN]), Err(Error::Malformed("code offset")), "to the end");
    assert_eq!(decode(&[op::GOTO, 0xff, 0xff]), Err(Error::Malformed("jump")), "before the start");
    assert_eq!(decode(&[]), Err(Error::Malformed("code length")));
    assert_eq!(decode(&[op::SIPUSH, 0]), Err(Error::Truncated));
    assert_eq!(decode(&[202]), Err(Error::UnknownOpcode(202)));
    assert_eq!(decode(&switch(op::TABLESWITCH, [0, 1, 0])), Err(Error::Malformed("switch")));
    assert_eq!(decode(&switch(op::TABLESWITCH, [0, i32::MIN, i32::MAX])), Err(Error::Truncated));
    assert_eq!(decode(&switch(op::LOOKUPSWITCH, [0, -1, 0])), Err(Error::Truncated));
}

#[test]
fn annotations_may_nest_64_deep() {
    let read = |depth: usize| {
        let mut class = ClassFile::new(52, access::PUBLIC, "A").unwrap();
        class.add_method(access::STATIC, "run", "()V", &Code::straight(0, 0, Vec::new())).unwrap();
        // One annotation whose type is constant 1, with one value: arrays around an int.
        let data = [&[0, 1, 0, 1, 0, 1, 0, 1][..], &b"[\0\x01".repeat(depth - 1), b"I\0\x01"].concat();
        class.methods[0].attributes[0].data = Cow::Owned(data);
        let bytes = rename_constants(&class.to_bytes().unwrap(), &[("Code", "RuntimeVisibleAnnotations")]).unwrap();
        let class = ClassFile::parse(&bytes).unwrap();
        class.annotations_of(&class.methods[0]).map(|types| types.concat())
    };
    assert_eq!(read(64).as_deref(), Ok("A"));
    assert_eq!(read(65), Err(Error::Malformed("annotation, nested more than 64 deep")));
}
