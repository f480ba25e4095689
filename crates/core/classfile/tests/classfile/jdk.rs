//! Every class of the JDK under test.

use firsthand_classfile::ClassFile;
use firsthand_project::ClassRoots;
use firsthand_testkit::{Jdk, files, run};

use crate::editor::fixture;
use crate::peer::Peer;

#[test]
fn every_class_is_read_as_by_cafebabe_and_written_back_unchanged_on_this_jdk() {
    let jdk = Jdk::current();
    let scratch = files::scratch();
    let roots = if jdk.feature() == 8 {
        vec![jdk.home().join("jre/lib/rt.jar"), jdk.home().join("lib/tools.jar")]
    } else {
        let jar = scratch.path().join("image.jar");
        run(jdk.java().arg("-XX:TieredStopAtLevel=1").arg(fixture("Image")).arg(&jar)).success();
        vec![jar]
    };
    let roots = ClassRoots::open(&roots).unwrap();
    let entries = roots.list().unwrap();
    let mut peer = Peer::default();
    let mut methods = 0;
    let mut refused = Vec::new();
    for entry in &entries {
        let bytes = entry.read().unwrap();
        let mut class = ClassFile::parse(&bytes).unwrap_or_else(|error| panic!("{}: {error}", entry.file));
        match cafebabe::parse_class(&bytes) {
            Ok(theirs) => peer.assert_same(&class, &theirs),
            Err(error) => refused.push(format!("{}: {error}", entry.file)),
        }
        for method in 0..class.methods.len() {
            if let Some(code) = class.code(&class.methods[method]).unwrap() {
                class.set_code(method, &code).unwrap();
                methods += 1;
            }
        }
        assert!(class.to_bytes().unwrap() == bytes, "{} changed", entry.file);
    }
    println!("JDK {}: {} classes, {methods} bodies; cafebabe refused {refused:#?}", jdk.feature(), entries.len());
    assert!(entries.len() > 20_000 && methods > 150_000 && refused.len() < entries.len() / 100);
}
