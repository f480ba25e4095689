//! Reads `jacoco.exec`. A reader of its own, so that the check shares no code with the writer that it checks.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

/// By class name and id: the number of probes and their packed bits.
pub fn read(file: &Path) -> Result<BTreeMap<String, String>> {
    parse(&fs::read(file)?).with_context(|| format!("cannot read {}", file.display()))
}

fn parse(mut rest: &[u8]) -> Result<BTreeMap<String, String>> {
    let mut classes = BTreeMap::new();
    let rest = &mut rest;
    while let Some(block) = rest.split_off_first() {
        match block {
            0x01 => ensure!(take(rest, 4)? == [0xC0, 0xC0, 0x10, 0x07], "not JaCoCo's format 0x1007"),
            0x10 => {
                text(rest)?;
                take(rest, 16)?;
            }
            0x11 => {
                let id = hex(take(rest, 8)?);
                let name = text(rest)?;
                let probes = varint(rest)?;
                let bits = hex(take(rest, probes.div_ceil(8))?);
                classes.insert(format!("{name} {id}"), format!("{probes} probes {bits}"));
            }
            other => bail!("unknown block type {other:#x}"),
        }
    }
    Ok(classes)
}

fn take<'a>(rest: &mut &'a [u8], count: usize) -> Result<&'a [u8]> {
    rest.split_off(..count).context("the file is cut short")
}

fn text(rest: &mut &[u8]) -> Result<String> {
    let length = u16::from_be_bytes(take(rest, 2)?.try_into()?);
    Ok(String::from_utf8_lossy(take(rest, length.into())?).into_owned())
}

fn varint(rest: &mut &[u8]) -> Result<usize> {
    let byte = usize::from(take(rest, 1)?[0]);
    Ok(if byte < 0x80 { byte } else { byte & 0x7F | varint(rest)? << 7 })
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
