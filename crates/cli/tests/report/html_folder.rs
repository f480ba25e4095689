//! What `--html` does to its folder.

use std::path::PathBuf;

use firsthand_testkit::files;

use crate::support::{Checkout, assert_refused};

fn listing(checkout: &Checkout, folder: &str) -> Vec<PathBuf> {
    let folder = checkout.path(folder);
    files::walk(&folder).iter().map(|file| file.strip_prefix(&folder).unwrap().to_owned()).collect()
}

#[test]
fn a_second_report_removes_its_stale_pages_and_nothing_else() {
    let checkout = Checkout::new();
    checkout.report(&["--html", "fresh", "--exclude", "*.Trucks"]).success();
    checkout.report(&["--html", "site"]).success();
    assert!(listing(&checkout, "site").len() > listing(&checkout, "fresh").len());

    let copy = files::read(&checkout.path("site/firsthand-files/report.js"));
    let theirs = [
        ("notes.txt", "mine"),
        ("firsthand-files/file-0123456789abcdef.js", "mine"),
        ("firsthand-files/backup.js", &copy),
        ("firsthand-files/folder/empty", ""),
    ];
    for (file, content) in theirs {
        files::write(&checkout.path("site").join(file), content);
        files::write(&checkout.path("fresh").join(file), content);
    }
    checkout.report(&["--html", "site", "--exclude", "*.Trucks"]).success();
    assert_eq!(listing(&checkout, "site"), listing(&checkout, "fresh"));
    for file in listing(&checkout, "site") {
        assert!(
            files::read(&checkout.path("site").join(&file)) == files::read(&checkout.path("fresh").join(&file)),
            "{file:?}"
        );
    }
}

#[test]
fn the_folder_may_be_the_data_folder_or_lie_inside_it() {
    let checkout = Checkout::new();
    let before = checkout.json(&[]);
    for folder in ["target/data", "target/data/html", "target/data/runs", "target/data/runs/test", "target/data"] {
        let outcome = checkout.report(&["--html", folder]).success();
        assert!(outcome.stdout.contains(&format!("all in {folder}/index.html)")), "{outcome}");
        assert!(outcome.stdout.lines().count() <= 20, "{outcome}");
    }
    let after = checkout.json_and_warnings(&[]);
    assert_eq!(after.report, before);
    assert_eq!(after.warnings, "");
}

#[test]
fn the_page_of_another_tool_is_not_overwritten() {
    let checkout = Checkout::new();
    files::write(&checkout.path("site/index.html"), "<html>JaCoCo</html>");
    assert_refused(checkout.report(&["--html", "site"]), &["not overwriting site/index.html", "another folder"]);
    assert_eq!(listing(&checkout, "site"), [PathBuf::from("index.html")]);
    assert_refused(checkout.report(&["--html", "site/index.html"]), &["is no folder"]);
    assert_refused(checkout.report(&["--html", "-"]), &["is no folder"]);
    assert_eq!(files::read(&checkout.path("site/index.html")), "<html>JaCoCo</html>");
}
