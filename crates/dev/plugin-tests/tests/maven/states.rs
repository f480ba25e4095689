use firsthand_testkit::files;

use crate::build::Build;

#[test]
fn the_chosen_machines_are_drawn_and_get_into_the_report() {
    let build = Build::shop();
    let outcome = build
        .mvn(&[
            "test",
            "firsthand:states",
            "-Dfirsthand.classes=*.Cart",
            "-Dfirsthand.fields=quantities",
            "-Dfirsthand.branches=add;add,subtotal",
            "-Dfirsthand.testLimit=0",
        ])
        .success();
    assert!(
        ["02-branches-of-add-subtotal.svg", "03-field-quantities.svg"].iter().all(|file| outcome.stdout.contains(file)),
        "{outcome}"
    );
    let pages = files::with_extension(&build.path("target/firsthand"), "js");
    assert!(pages.iter().any(|page| files::read(page).contains("Cart by field quantities")));
}
