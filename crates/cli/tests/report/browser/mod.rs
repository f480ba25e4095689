//! The HTML report in a real Chromium, from `file://`.

mod history;
mod large;
mod legibility;
mod market;
mod mutants;
mod overview;
mod search;
mod siblings;
mod sources;
mod tour;

use std::path::PathBuf;

use firsthand_testkit::browser::Browser;
use firsthand_testkit::{Recording, run};

fn write(recording: &Recording, folder: &str) -> PathBuf {
    let folder = recording.data().with_extension(folder);
    run(recording.firsthand("report").arg("--html").arg(&folder)).success();
    folder.join("index.html")
}

/// The kinds of data that the page has loaded.
fn loaded(browser: &Browser) -> serde_json::Value {
    browser.eval(
        r"[...document.head.querySelectorAll('script')].map(script => script.src.match(/(\w+)-\w+\.js/)[1]).join(' ')",
    )
}

/// The text of one column's cells, from the top.
fn column(browser: &Browser, title: &str) -> Vec<String> {
    browser.texts(&format!("td[data-title='{title}']"))
}
