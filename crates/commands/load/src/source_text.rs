//! Reads a source file as its compiler did.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::UTF_8;
use firsthand_analysis::{ClassBytes, SourceText};
use firsthand_html::Source;
use firsthand_project::java_encoding;

use crate::inputs::Inputs;

const MAX_BYTES: u64 = 4 << 20;

/// `class` is one that was compiled from the file. Where a time is not known, as in a jar, the file counts as newer.
pub(crate) fn to_quote(inputs: &Inputs, file: &Path, class: &ClassBytes) -> Option<SourceText> {
    let modified = |path: &Path| path.metadata().and_then(|metadata| metadata.modified()).ok();
    let times = modified(file).zip(modified(Path::new(&class.location)));
    let is_newer = times.is_none_or(|(written, compiled)| written > compiled);
    Some(SourceText { text: read_in(inputs, file).text?, is_newer })
}

/// In the encoding of the project that the file belongs to.
pub fn read_in(inputs: &Inputs, file: &Path) -> Source {
    let mut projects = inputs.projects.iter();
    let project =
        projects.find(|project| project.sources.iter().chain(&project.test_sources).any(|root| file.starts_with(root)));
    read(file, project.and_then(|project| project.encoding.as_deref()))
}

/// `declared` is the encoding that javac was given, by any of Java's names for it.
pub fn read(file: &Path, declared: Option<&str>) -> Source {
    // kotlinc reads UTF-8 whatever javac is told.
    let is_kotlin = file.extension().is_some_and(|extension| extension == "kt");
    let declared = declared.filter(|_| !is_kotlin);

    let expected_length = file.metadata().map_or(0, |metadata| metadata.len().min(MAX_BYTES));
    let mut bytes = Vec::with_capacity(expected_length as usize + 1);
    match File::open(file).and_then(|opened| opened.take(MAX_BYTES + 1).read_to_end(&mut bytes)) {
        Err(cause) => Source::absent(format!("The file cannot be read: {cause}.")),
        Ok(length) if length as u64 > MAX_BYTES => Source::absent("The file is larger than 4 MiB, the limit.".into()),
        Ok(_) => decode(&bytes, declared),
    }
}

fn decode(bytes: &[u8], declared: Option<&str>) -> Source {
    let encoding = declared.and_then(java_encoding).unwrap_or(UTF_8);
    // A byte order mark overrules the encoding, and is removed.
    let (text, used, is_damaged) = encoding.decode(bytes);
    let note = is_damaged.then(|| match declared {
        Some(name) if java_encoding(name).is_none() => format!("Firsthand cannot decode {name}, and shows UTF-8."),
        _ => format!("Some bytes of the file are not valid {}. Set the project's source encoding.", used.name()),
    });
    let text = if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into_owned() };
    Source { text: Some(text), note }
}

#[cfg(test)]
mod tests {
    use super::{decode, read};

    #[test]
    fn every_spelling_of_a_file_gives_the_same_text() {
        let cases: [(&[u8], Option<&str>, &str); 8] = [
            (b"\xc3\xa4\r\nb\rc\n", None, "ä\nb\nc\n"),
            (b"\xef\xbb\xbf\xc3\xa4", Some("ISO-8859-1"), "ä"),
            (b"\xe4", Some("ISO8859_1"), "ä"),
            (b"\xff\xfe\xe4\0\r\0\n\0", None, "ä\n"),
            (b"\0a\0\xe4", Some("UTF-16"), "aä"),
            (b"\x93\xfa\x96\x7b", Some("MS932"), "日本"),
            (b"\xc6\xfc\xcb\xdc", Some("EUC_JP"), "日本"),
            (b"\xe4\xe0", Some("Cp1251"), "да"),
        ];
        for (bytes, declared, text) in cases {
            let source = decode(bytes, declared);
            assert_eq!((source.text.as_deref(), source.note), (Some(text), None), "{declared:?}");
        }
    }

    #[test]
    fn kotlin_is_utf_8_whatever_javac_is_told() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("Cart.kt");
        std::fs::write(&file, "ä").unwrap();
        assert_eq!(read(&file, Some("Cp1252")).text.as_deref(), Some("ä"));
    }

    #[test]
    fn bytes_that_do_not_fit_are_marked_and_the_rest_is_kept() {
        let cases = [(None, "not valid UTF-8"), (Some("UTF-8"), "not valid UTF-8"), (Some("IBM037"), "decode IBM037")];
        for (declared, part) in cases {
            let source = decode(b"a\xe4\nb", declared);
            assert_eq!(source.text.as_deref(), Some("a\u{fffd}\nb"));
            assert!(source.note.as_ref().unwrap().contains(part), "{source:?}");
        }
    }
}
