//! Random methods with random edits and line breaks, against a real JVM.

use std::slice;

use fastrand::Rng;
use firsthand_rundata::ScopeKind;

use crate::support::{JUnit, Subject, due, hits, selection};

const METHODS: usize = 240;
const INPUTS: usize = 5;

/// Each method leaves a trail in `out`, which its test gives the agent as a number of hits: one probe for each bit.
#[test]
fn a_test_that_is_carried_through_an_edit_has_exactly_its_new_hits_and_result() {
    let mut random = Rng::with_seed(21);
    let mut application = String::from("class Out { int sum; int add(int n) { sum = sum * 31 + n; return n; }\n");
    application += "int check(int n) { if (n % 4 == 0) throw new IllegalStateException(); return add(n); }\n";
    application += "void show() {\n";
    (0..16).for_each(|bit| application += &format!("if ((sum >> {bit} & 1) == 0) toString();\n"));
    application += "} }\nclass Subject {\n";
    let mut tests = String::new();
    for method in 0..METHODS {
        application += &format!("static void m{method}(int a, Out out) {{ {} }}\n", block(&mut random, 3));
        for input in 0..INPUTS {
            let call = format!(
                "try {{ Subject.m{method}({}, out); }} catch (RuntimeException e) {{ out.add(7); }}",
                random.u8(..24)
            );
            let body = format!("@Test public void t() {{ Out out = new Out(); {call} out.show(); }}");
            tests += &format!("---\npublic class M{method}I{input}Test {{ {body} }}\n");
        }
    }
    let subject = Subject::new(&format!("=== random:\n{application}}}\n{tests}"), JUnit::Four);

    let selection = selection(&subject.old.classes, &subject.new.classes, slice::from_ref(&subject.old.run), &[]);
    let carried = hits(&selection.carried, |scope| scope.kind == ScopeKind::Test);
    let full = hits(slice::from_ref(&subject.new.run), |scope| scope.kind == ScopeKind::Test);
    for (test, hits) in &carried {
        assert_eq!(*hits, full[test], "{test}");
    }
    assert_eq!(carried.len() + due(&selection).len(), METHODS * INPUTS);
    assert!((METHODS * INPUTS / 4..METHODS * INPUTS * 3 / 4).contains(&carried.len()), "{}", carried.len());
}

fn block(random: &mut Rng, depth: usize) -> String {
    (0..random.usize(1..4)).map(|_| maybe_edited(random, depth)).collect()
}

fn maybe_edited(random: &mut Rng, depth: usize) -> String {
    let gap = ["\n", "\n", " ", " ", " ", "[[ ~\n]]", "[[\n~ ]]"][random.usize(..7)];
    let text = match random.u8(..24) {
        0 => format!("[[~{}]]", simple(random)),
        1 => format!("[[{}~]]", simple(random)),
        2 => format!("[[{}~{}]]", simple(random), simple(random)),
        _ => statement(random, depth),
    };
    text + gap
}

fn simple(random: &mut Rng) -> String {
    let number = random.u8(1..9);
    match random.u8(..6) {
        0 => format!("out.check(a + {number});"),
        1 => format!("a += out.check(a) + out.add({number});"),
        2 => format!("if (a % 3 == {}) return;", number % 3),
        3 => format!("a = a > {number} ? a - 1 : 12 / a;"),
        _ => format!("out.add(a + {number});"),
    }
}

fn statement(random: &mut Rng, depth: usize) -> String {
    let kind = if depth == 0 { 9 } else { random.u8(..9) };
    let number = random.u8(..3);
    let mut inner = || block(random, depth - 1);
    match kind {
        0 | 1 => format!("if (a % 3 == {number}) {{ {} }}", inner()),
        2 | 3 => format!("if (a > 5 && a % 2 == 0) {{ {} }} else {{ {} }}", inner(), inner()),
        4 => format!("for (int i{depth} = 0; i{depth} < a % 3; i{depth}++) {{ {} }}", inner()),
        5 => format!(
            "switch (a % 4) {{ case 0: {} break; case [[1~{}]]: {} default: {} }}",
            inner(),
            number + 1,
            inner(),
            inner()
        ),
        6 => format!("try {{ {} }} catch (IllegalStateException e{depth}) {{ {} }}", inner(), inner()),
        7 => format!("try {{ {} }} finally {{ out.add({number}); }}", inner()),
        _ => simple(random),
    }
}
