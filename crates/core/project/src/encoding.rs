//! The encodings of source files, by the names that javac takes.

use encoding_rs::Encoding;

/// `None` for one that browsers do not know either, such as EBCDIC.
pub fn java_encoding(name: &str) -> Option<&'static Encoding> {
    let name = name.trim().to_ascii_lowercase();
    let hyphenated = name.trim_start_matches("x-").replace('_', "-");
    let web_name = match hyphenated.as_str() {
        "utf-16" => return Some(encoding_rs::UTF_16BE),
        "ms932" | "cp932" | "windows-932" => "shift_jis",
        "ms936" | "cp936" | "mswin-936" | "euc-cn" => "gbk",
        "ms949" | "cp949" => "euc-kr",
        "ms950" | "cp950" | "windows-950" => "big5",
        "ms874" => "windows-874",
        "macroman" => "macintosh",
        other => other,
    };
    let by_label = |label: &str| Encoding::for_label_no_replacement(label.as_bytes());
    by_label(&name).or_else(|| by_label(web_name))
}
