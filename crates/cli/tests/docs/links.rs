//! Follows the relative links of the Markdown files.

use std::fs;
use std::path::{Path, PathBuf};

use firsthand_testkit::files;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

#[test]
fn every_relative_link_and_anchor_resolves() {
    let pages = pages();
    assert!(pages.contains(&files::workspace().join("README.md")));
    let mut broken = Vec::new();
    for page in pages {
        for link in links_in(&files::read(&page)) {
            if !link.contains(':') && !resolves(&page, &link) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "these links lead nowhere:\n{}", broken.join("\n"));
}

#[test]
fn a_missing_file_or_heading_does_not_resolve() {
    let folder = files::scratch();
    let page = folder.path().join("page.md");
    files::write(&page, "# JaCoCo's `.exec` files\n\n```sh\n# comment\n```\n");
    assert!(resolves(&page, "#jacocos-exec-files"));
    assert!(resolves(&page, "page.md#jacocos-exec-files"));
    assert!(!resolves(&page, "#comment"));
    assert!(!resolves(&page, "other.md"));
}

fn pages() -> Vec<PathBuf> {
    let root = files::workspace();
    let mut pages = files::with_extension(&root.join("docs"), "md");
    // Not the folders below these, where builds leave their output.
    for folder in [root.to_owned(), root.join("examples")] {
        let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
        pages.extend(paths.filter(|path| path.extension().is_some_and(|extension| extension == "md")));
    }
    pages
}

fn links_in(markdown: &str) -> Vec<String> {
    let mut links = Vec::new();
    for event in Parser::new_ext(markdown, Options::ENABLE_TABLES) {
        if let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event {
            links.push(dest_url.into_string());
        }
    }
    links
}

fn resolves(page: &Path, link: &str) -> bool {
    let (path, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = if path.is_empty() { page.to_owned() } else { page.with_file_name(path) };
    if !target.exists() {
        return false;
    }
    anchor.is_empty() || headings_in(&files::read(&target)).iter().any(|heading| anchor_of(heading) == anchor)
}

fn headings_in(markdown: &str) -> Vec<String> {
    let mut headings = Vec::new();
    let mut text = String::new();
    for event in Parser::new_ext(markdown, Options::ENABLE_TABLES) {
        match event {
            Event::Start(Tag::Heading { .. }) => text.clear(),
            Event::Text(part) | Event::Code(part) => text.push_str(&part),
            Event::End(TagEnd::Heading(_)) => headings.push(text.clone()),
            _ => {}
        }
    }
    headings
}

/// As GitHub makes it.
fn anchor_of(heading: &str) -> String {
    let words = heading.to_lowercase().replace(' ', "-");
    words.chars().filter(|&character| character.is_alphanumeric() || "-_".contains(character)).collect()
}
