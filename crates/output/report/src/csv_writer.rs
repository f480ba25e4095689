//! Writes CSV as RFC 4180 has it, in a way that is safe to open in a spreadsheet.

use std::io::{self, Write};

use csv::{ErrorKind, Terminator, WriterBuilder};

use crate::text::printable;

pub(crate) fn write_rows(rows: impl IntoIterator<Item = Vec<String>>, out: &mut dyn Write) -> io::Result<()> {
    // Some locales split cells at semicolons. The writer quotes every cell that holds the comment character.
    let mut writer = WriterBuilder::new().terminator(Terminator::CRLF).comment(Some(b';')).from_writer(out);
    for row in rows {
        writer.write_record(row).map_err(to_io_error)?;
    }
    writer.flush()
}

/// A spreadsheet runs a cell that starts like a formula, quoted or not; an apostrophe makes it text.
pub(crate) fn text_cell(text: &str) -> String {
    let text = printable(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text.into_owned() }
}

/// The crate's own conversion loses the error's kind, by which the caller knows a closed pipe.
fn to_io_error(error: csv::Error) -> io::Error {
    let kind = match error.kind() {
        ErrorKind::Io(cause) => cause.kind(),
        _ => io::ErrorKind::Other,
    };
    io::Error::new(kind, error)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_cell_is_a_formula_or_breaks_its_row() {
        let cells = ["=1+1", " -2", "@a,\"b\"", "a;=1", "a\n=1", "a|b"].map(text_cell);
        let mut written = Vec::new();
        write_rows([cells.to_vec()], &mut written).unwrap();
        let expected = ["'=1+1", "' -2", "\"'@a,\"\"b\"\"\"", "\"a;=1\"", r"a\n=1", "a|b"];
        assert_eq!(String::from_utf8(written).unwrap(), expected.join(",") + "\r\n");
    }

    #[test]
    fn a_failed_write_keeps_its_kind() {
        let mut no_room: &mut [u8] = &mut [];
        let rows = vec![vec!["cell".repeat(100)]; 100];
        assert_eq!(write_rows(rows, &mut no_room).unwrap_err().kind(), io::ErrorKind::WriteZero);
    }
}
