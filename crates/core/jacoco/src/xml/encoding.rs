//! Build tools write the report in the project's encoding, and editors and shells save it in yet others.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use quick_xml::Reader;
use quick_xml::events::Event;

/// The bytes are trusted over the declaration, which stays as it was when a file is saved in another encoding.
pub(super) fn decode(file: &[u8]) -> Cow<'_, str> {
    let encoding = match file {
        [0, 1..=0x7f, ..] => UTF_16BE,
        [1..=0x7f, 0, ..] => UTF_16LE,
        _ if std::str::from_utf8(file).is_ok() => UTF_8,
        _ => declared(file).filter(|encoding| encoding.output_encoding() != UTF_8).unwrap_or(WINDOWS_1252),
    };
    // A byte order mark overrules the choice, and is removed.
    encoding.decode(file).0
}

fn declared(file: &[u8]) -> Option<&'static Encoding> {
    let start = file.utf8_chunks().next()?.valid();
    let Event::Decl(declaration) = Reader::from_str(start).read_event().ok()? else { return None };
    Encoding::for_label(declaration.encoding()?.ok()?.as_bytes())
}
