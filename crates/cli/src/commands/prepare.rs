//! `firsthand prepare`.

pub use firsthand_prepare::Options;
use firsthand_worker::Result;

use crate::output;

pub fn run(options: Options) -> Result<()> {
    let Some(prepared) = firsthand_prepare::run(options)? else { return Ok(()) };
    if let Some(warning) = prepared.warning {
        eprintln!("firsthand: warning: {warning}");
    }
    let line = [prepared.jvm_option.as_encoded_bytes(), b"\n"].concat();
    output::write("-".as_ref(), |out| out.write_all(&line))
}
