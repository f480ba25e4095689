//! After any sequence of edits, affected runs give the report of one full run.

use firsthand_testkit::edits::EDITS;

use crate::shop::Shop;

const ROUNDS: usize = 3;
const STEPS_IN_A_ROUND: usize = 2;

#[test]
fn after_any_sequence_of_edits_affected_runs_give_the_report_of_one_full_run() {
    let seed = std::env::var("FIRSTHAND_SEED").map_or(21, |seed| seed.parse().expect("a seed is a number"));
    let mut random = fastrand::Rng::with_seed(seed);
    let shop = Shop::recorded();
    let mut is_made = vec![false; EDITS.len()];
    let mut steps = Vec::new();
    for _ in 0..ROUNDS {
        for step in 1..=STEPS_IN_A_ROUND {
            for position in random.choose_multiple(0..EDITS.len(), 7) {
                is_made[position] = !is_made[position];
                shop.set(&EDITS[position], is_made[position]);
                steps.push(format!("{} {}", if is_made[position] { "make" } else { "undo" }, EDITS[position].name));
            }
            if step < STEPS_IN_A_ROUND && random.bool() {
                let prepared = shop.prepare(&["--limited"]);
                let mut chosen = random.choose_multiple(shop.due(), 2);
                chosen.extend(["shop.CartTest#adds", "shop.CatalogJamTest"].map(str::to_owned));
                shop.test(&prepared, &chosen).success();
                steps.push(format!("limit to {chosen:?}"));
            } else {
                steps.push(format!("run {:?}", shop.test_affected(&[])));
            }
        }
        shop.assert_reports_as_a_full_run(&format!("with FIRSTHAND_SEED={seed}, after {steps:#?}"));
        assert_eq!(shop.due(), [""; 0]);
    }
}
