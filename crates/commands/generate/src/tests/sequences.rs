//! Edits of sequences, and their simpler forms.

use firsthand_sequences::Value;

use super::{add, add_calls, new_safe, sequence_of, shown};
use crate::minimization::simplifications;
use crate::sequence::{self, Construction, ResultKind, Sequence, cost};

/// Three safes, of which the last takes the second.
fn three_safes() -> Sequence {
    let take = ("take", Some(3), vec![Value::Result(1)]);
    sequence_of(vec![new_safe(), new_safe(), add(1, 5), new_safe(), add(0, 9), take])
}

#[test]
fn removing_a_statement_repairs_later_references() {
    let rest = sequence::remove(&three_safes(), 0);
    assert_eq!(shown(&rest), "new Safe(); add(5); new Safe(); <result 2>.take(this)");
}

#[test]
fn removing_a_statement_removes_those_that_need_it() {
    let rest = sequence::remove(&three_safes(), 1);
    assert_eq!(shown(&rest), "new Safe(); new Safe(); add(9)");
}

#[test]
fn a_slice_keeps_what_changes_an_input_and_drops_the_rest() {
    assert_eq!(sequence::slice_of_last(&three_safes()), [false, true, true, true, false, true]);
}

#[test]
fn an_appended_construction_refers_to_its_own_statements() {
    let mut sequence = add_calls(&[1]);
    let object = Construction::extract(&three_safes(), 1).append_to(&mut sequence);
    assert_eq!(shown(&sequence), "new Safe(); add(1); new Safe(); <result 2>.add(5)");
    assert_eq!(object, 2);
}

#[test]
fn a_result_that_was_null_counts_as_a_null_argument() {
    let mut sequence = three_safes();
    assert!(!sequence::passes_null(&sequence));
    sequence[1].result_kind = ResultKind::Null;
    sequence::spell_out_nulls(&mut sequence);
    assert!(sequence::passes_null(&sequence));
}

#[test]
fn long_literals_and_unrelated_statements_cost_more() {
    assert!(cost(&add_calls(&[1])) < cost(&add_calls(&[123_456])));
    let related = add_calls(&[1, 2]);
    let unrelated = sequence_of(vec![new_safe(), new_safe(), add(1, 2)]);
    assert!(cost(&related) < cost(&unrelated));
}

#[test]
fn simplifications_cost_less_and_the_simplest_comes_first() {
    let original = add_calls(&[7, 123_456]);
    let simpler = simplifications(&original);
    assert!(simpler.is_sorted_by_key(|sequence| cost(sequence)));
    assert!(simpler.iter().all(|sequence| cost(sequence) < cost(&original)));
    let all_shown: Vec<String> = simpler.iter().map(|sequence| shown(sequence)).collect();
    for expected in ["new Safe(); add(7)", "new Safe(); add(123456)", "new Safe(); add(7); add(1)"] {
        assert!(all_shown.contains(&expected.to_owned()), "{expected} is not among {all_shown:#?}");
    }
}
