//! JSON documents against their schemas, by networknt's validator.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::{Jdk, class_path, cli, files, maven, run};

/// Writes what `firsthand schema COMMAND` prints into `folder`, closed to unknown keys, and gives its URI.
pub fn of(command: &str, folder: &Path) -> String {
    let printed = run(Command::new(cli()).args(["schema", command])).success().stdout;
    let mut schema = serde_json::from_str(&printed).expect("a schema is JSON");
    close(&mut schema);
    let file = folder.join(format!("{command}.schema"));
    files::write(&file, schema.to_string());
    uri(&file)
}

/// Ours let a later version add keys. A test must not, or a key could go undescribed.
fn close(schema: &mut Value) {
    if schema.get("properties").is_some() {
        schema["additionalProperties"] = json!(false);
    }
    match schema {
        Value::Object(object) => object.values_mut().for_each(close),
        Value::Array(items) => items.iter_mut().for_each(close),
        _ => {}
    }
}

/// A `file:` URI as Java reads it.
pub fn uri(file: &Path) -> String {
    format!("file:{}", file.display()).replace('\\', "/").replace(' ', "%20")
}

/// For each pair of URIs, of a schema and a document, what is wrong with the document.
pub fn faults(pairs: &[[String; 2]]) -> Vec<Vec<String>> {
    let mut java = Jdk::system().java();
    java.args(["-XX:TieredStopAtLevel=1", "-cp"])
        .arg(class_path(maven::resolve(&["com.networknt:json-schema-validator:1.5.6"])))
        .arg(files::workspace().join("crates/dev/testkit/fixtures/Validate.java"));
    let verdicts = run(java.args(pairs.as_flattened())).success().stdout;
    assert_eq!(verdicts.lines().count(), pairs.len(), "{verdicts}");
    verdicts.lines().map(|line| serde_json::from_str(line).expect("a list of faults")).collect()
}

/// Panics unless `document` is as the schema of `command` says.
pub fn assert_valid(command: &str, document: &Path) {
    let folder = files::scratch();
    let faults = faults(&[[of(command, folder.path()), uri(document)]]).concat();
    assert!(faults.is_empty(), "{} breaks the schema of {command}: {faults:#?}", document.display());
}
