//! Reads a source file in whatever encoding it has.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use firsthand_html::Source;

const MAX_BYTES: u64 = 4 << 20;

/// `declared` is the encoding that the compiler was given, by any of Java's names for it.
pub fn read(file: &Path, declared: Option<&str>) -> Source {
    let mut bytes = Vec::new();
    match File::open(file).and_then(|opened| opened.take(MAX_BYTES + 1).read_to_end(&mut bytes)) {
        Err(cause) => Source::absent(format!("The file cannot be read: {cause}.")),
        Ok(length) if length as u64 > MAX_BYTES => Source::absent("The file is larger than 4 MiB, the limit.".into()),
        Ok(_) => decode(&bytes, declared),
    }
}

fn decode(bytes: &[u8], declared: Option<&str>) -> Source {
    let known = declared.and_then(by_java_name);
    let encoding = match (bytes, known) {
        ([0, 1..=0x7f, ..], _) => UTF_16BE,
        ([1..=0x7f, 0, ..], _) => UTF_16LE,
        // Text in another encoding is hardly ever valid UTF-8, and kotlinc reads UTF-8 whatever javac is told.
        _ if std::str::from_utf8(bytes).is_ok() => UTF_8,
        (_, Some(encoding)) if encoding.output_encoding() != UTF_8 => encoding,
        _ => WINDOWS_1252,
    };
    // A byte order mark overrules the choice, and is removed.
    let (text, used, damaged) = encoding.decode(bytes);
    let advice = "Set the project's source encoding if some letters look wrong.";
    let note = match declared {
        _ if damaged => Some(format!("Some bytes of the file are not valid {}. {advice}", used.name())),
        _ if used != WINDOWS_1252 || known == Some(used) => None,
        Some(name) if known.is_none() => Some(format!("Firsthand cannot decode {name}, and shows windows-1252.")),
        _ => Some(format!("The file is not UTF-8, and is shown as windows-1252. {advice}")),
    };
    Source { text: Some(text.replace("\r\n", "\n").replace('\r', "\n")), note }
}

fn by_java_name(name: &str) -> Option<&'static Encoding> {
    let name = name.trim().to_ascii_lowercase();
    let web = match name.trim_start_matches("x-").replace('_', "-").as_str() {
        "ms932" | "cp932" | "windows-932" => "shift_jis".to_owned(),
        "ms936" | "cp936" | "mswin-936" | "euc-cn" => "gbk".to_owned(),
        "ms949" | "cp949" => "euc-kr".to_owned(),
        "ms950" | "cp950" | "windows-950" => "big5".to_owned(),
        "ms874" => "windows-874".to_owned(),
        "macroman" => "macintosh".to_owned(),
        other => other.to_owned(),
    };
    Encoding::for_label_no_replacement(name.as_bytes()).or_else(|| Encoding::for_label_no_replacement(web.as_bytes()))
}

#[cfg(test)]
mod tests {
    use super::decode;

    #[test]
    fn every_spelling_of_a_file_gives_the_same_text() {
        let cases: [(&[u8], Option<&str>, &str); 9] = [
            (b"\xc3\xa4\r\nb\rc\n", None, "ä\nb\nc\n"),
            (b"\xef\xbb\xbf\xc3\xa4", Some("ISO-8859-1"), "ä"),
            (b"\xc3\xa4", Some("Cp1252"), "ä"),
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
    fn a_guess_is_admitted() {
        for (declared, part) in [(None, "not UTF-8"), (Some("UTF-8"), "not UTF-8"), (Some("IBM037"), "decode IBM037")] {
            let source = decode(b"\xe4", declared);
            assert_eq!(source.text.as_deref(), Some("ä"));
            assert!(source.note.as_ref().unwrap().contains(part), "{source:?}");
        }
    }
}
