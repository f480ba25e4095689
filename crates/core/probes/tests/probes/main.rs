//! What the probes are taken to prove, held against a trace of every instruction and branch in the same run.
//!
//! That JaCoCo numbers and reads its probes as we do is tested in `firsthand-jacoco`.

mod programs;
mod trace;

use firsthand_testkit::{Jdk, compile, files, maven};

#[test]
fn probes_prove_what_ran_of_random_programs_on_this_jdk() {
    let scratch = files::scratch();
    let sources = programs::write(&scratch.path().join("src"), 1, programs::Java::V8);
    compile::java(&Jdk::current(), &sources, &[], &scratch.path().join("classes"), &[]);
    let seen = trace::check(&scratch.path().join("classes"), &["Main"]);
    assert!(seen.lines > 3000 && seen.branches > 1000 && seen.lines_beyond_jacoco > 100, "{seen:?}");
}

/// ECJ tests a loop at its end, and for Java 1.4 makes a subroutine of `finally`.
#[test]
fn probes_prove_what_ran_of_random_programs_with_subroutines() {
    let scratch = files::scratch();
    let sources = programs::write(&scratch.path().join("src"), 2, programs::Java::V1_4);
    compile::ecj("3.26.0", &sources, &scratch.path().join("classes"), &["-1.4"]);
    let seen = trace::check(&scratch.path().join("classes"), &["Main"]);
    assert!(seen.lines > 3000 && seen.branches > 1000 && seen.lines_beyond_jacoco > 100, "{seen:?}");
}

#[test]
fn probes_prove_what_ran_of_a_real_compiler() {
    let scratch = files::scratch();
    let sources = programs::write(scratch.path(), 3, programs::Java::V8);
    let compiler = "org.eclipse.jdt.internal.compiler.batch.Main";
    let command = [compiler, "-8", "-nowarn", "-proc:none", "-d", "none", sources[1].to_str().unwrap()];
    let seen = trace::check(&maven::artifact("org.eclipse.jdt:ecj:3.26.0"), &command);
    assert!(seen.lines > 10_000 && seen.branches > 5000, "{seen:?}");
}
