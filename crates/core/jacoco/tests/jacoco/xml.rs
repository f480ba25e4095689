//! XML reports, starting from one that JaCoCo wrote.

use firsthand_coverage::{Counter, Line};
use firsthand_jacoco::{Error, Report};
use firsthand_testkit::{Jdk, compile, files, jacoco, run};

const SAVED: &str = include_str!("../fixtures/saved/jacoco.xml");

fn read(file: impl AsRef<[u8]>) -> Result<Report, Error> {
    Report::from_xml(file.as_ref())
}

fn written(report: &Report) -> String {
    let mut xml = Vec::new();
    report.write_xml(&mut xml).unwrap();
    String::from_utf8(xml).unwrap()
}

/// The saved report with the first `from` replaced.
fn with(from: &str, to: &str) -> String {
    assert!(SAVED.contains(from), "{from}");
    SAVED.replacen(from, to, 1)
}

#[test]
fn jacocos_report_is_read_and_written_again_byte_for_byte() {
    let report = read(SAVED).unwrap();
    let method = &report.packages[0].classes[0].methods[1];
    let line = report.packages[0].source_files[0].lines[1];
    assert_eq!((&*method.name, method.first_line, method.counters.branches.missed()), ("größe", Some(6), 1));
    let [instructions, branches] = [2, 1].map(|covered| Counter { covered, total: 2 });
    assert_eq!(line, Line { number: 6, instructions, branches });
    assert_eq!(written(&report), SAVED);
}

#[test]
fn report_is_read_as_other_tools_and_editors_save_it() {
    let utf16 = |text: &str, order: fn(u16) -> [u8; 2]| Vec::from_iter(text.encode_utf16().flat_map(order));
    let latin1 = |text: &str| Vec::from_iter(text.chars().map(|c| c as u8));
    let with_mark = format!("\u{feff}{SAVED}");
    let body = &SAVED[SAVED.find("<report").unwrap()..];
    let line = r#"<line nr="4" mi="3" ci="0" mb="0" cb="0"/>"#;
    let variants = [
        with_mark.clone().into(),
        utf16(&with_mark, u16::to_le_bytes),
        utf16(&with_mark, u16::to_be_bytes),
        utf16(SAVED, u16::to_le_bytes),
        latin1(&with("UTF-8", "ISO-8859-1")),
        with("UTF-8", "UTF-16").into(),
        body.into(),
        format!("\r\n{}\r\n", SAVED.replace("><", ">\r\n\t<")).into(),
        SAVED.replace('"', "'").into(),
        with("ö", "&#xf6;").into(),
        with("<report ", r#"<?xml-stylesheet href="a.xsl"?><!-- <report> --><report xmlns="urn:a" "#).into(),
        with(line, r#"<line mi = " 3 " nr="04" added="1"></line><added><line nr="1" mi="1"/></added>"#).into(),
        with(line, "").replacen("</sourcefile>", &format!("{line}</sourcefile>"), 1).into(),
        with("<package", r#"<group name="a"><group name="b"><package"#)
            .replace("</package>", "</package></group></group>")
            .into(),
    ];
    for (number, variant) in variants.iter().enumerate() {
        assert_eq!(read(variant), Ok(read(SAVED).unwrap()), "variant {number}");
    }
}

#[test]
fn declared_encoding_is_used_for_bytes_that_are_not_utf_8() {
    let text = with("UTF-8", "Shift_JIS").replace("größe", "合計");
    assert_eq!(read(encoding_rs::SHIFT_JIS.encode(&text).0).unwrap().packages[0].classes[0].methods[1].name, "合計");
}

#[test]
fn bytes_that_belie_the_declaration_spoil_only_their_own_name() {
    let latin1 = Vec::from_iter(SAVED.chars().map(|character| character as u8));
    assert_eq!(read(latin1), read(SAVED.replace(['ö', 'ß'], "\u{fffd}")));
}

#[test]
fn report_cut_anywhere_is_refused_as_cut() {
    for length in SAVED.find("<sessioninfo").unwrap()..SAVED.len() {
        assert_eq!(read(&SAVED.as_bytes()[..length]), Err(Error::XmlCut), "{length}");
    }
}

#[test]
fn other_files_are_refused_as_foreign() {
    for foreign in ["", "{}", r#"<coverage line-rate="1"/>"#, "<!DOCTYPE html><html><report/></html>", "\x01\x10\x07"] {
        assert_eq!(read(foreign), Err(Error::NotXml), "{foreign}");
    }
}

#[test]
fn faults_are_named_with_their_place() {
    let nested = |depth| format!(r#"<report name="">{}{}</report>"#, "<group>".repeat(depth), "</group>".repeat(depth));
    assert_eq!(read(nested(63)), Ok(Report::default()));
    let entity = r#"<!DOCTYPE report [<!ENTITY own "text">]><report name="&own;"/>"#;
    let faults = [
        ("<report name=''>\n <package>".to_owned(), "at line 2, column 10: <package> lacks `name`"),
        (with(r#"mi="3""#, r#"mi="-3""#), "`mi` of <line> is not a whole number"),
        (with(r#"nr="4""#, r#"nr="4294967296""#), "`nr` of <line> is not a whole number in range"),
        (with("</class>", "</klass>"), "</klass>"),
        (SAVED.repeat(2), "there is more after the end"),
        (nested(64), "more than 64 deep"),
        (entity.to_owned(), "entity `own`"),
    ];
    for (file, expected) in faults {
        let message = read(file).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn names_stay_text_in_a_report_that_is_valid_against_jacocos_dtd() {
    let mut report = read(SAVED).unwrap();
    report.packages.push(report.packages[0].clone());
    let class = &mut report.packages[1].classes[0];
    (class.source_file, class.methods[0].first_line) = (None, None);
    class.name = "a<b>&c\"d'e]]>\t\r\n\u{85}😀".into();
    report.name = "nul\0".into();
    let xml = written(&report);
    assert_eq!(read(&xml), Ok(Report { name: r"nul\u0000".into(), ..report }));

    let jdk = Jdk::system();
    let scratch = files::scratch();
    let validator = files::workspace().join("crates/dev/xtask/java/ValidateReport.java");
    compile::java(&jdk, &[validator], &[], scratch.path(), &[]);
    let validate = |xml: &str| {
        let file = scratch.path().join("report.xml");
        files::write(&file, xml);
        run(jdk.java().arg("-cp").arg(scratch.path()).arg("ValidateReport").arg(jacoco::cli_jar()).arg(file))
    };
    validate(&xml).success();
    assert!(validate(&xml.replace("BRANCH", "TWIG")).stderr.contains("TWIG"));
}
