//! Generated classes, and several of one name.

use serde_json::{Value, json};

use crate::build::{Build, reach};

fn excluded(report: &Value) -> Value {
    report["excluded"]
        .as_array()
        .unwrap()
        .iter()
        .map(|excluded| json!([excluded["class"], excluded["reason"]]))
        .collect()
}

#[test]
fn what_lombok_and_mapstruct_write_is_left_out_and_listed_also_by_a_later_build() {
    let build = Build::library();
    let jar = |group: &str, name: &str, version: &str| {
        format!("<groupId>{group}</groupId><artifactId>{name}</artifactId><version>{version}</version>")
    };
    let lombok = jar("org.projectlombok", "lombok", "1.18.42");
    let [mapstruct, processor] = ["mapstruct", "mapstruct-processor"].map(|name| jar("org.mapstruct", name, "1.6.3"));
    let generators = format!(
        "<dependencies><dependency>{lombok}</dependency><dependency>{mapstruct}</dependency></dependencies>\
         <build><plugins><plugin><artifactId>maven-compiler-plugin</artifactId><configuration><annotationProcessorPaths>\
         <path>{lombok}</path><path>{processor}</path></annotationProcessorPaths></configuration></plugin></plugins></build>"
    );
    build.edit("fines/pom.xml", "</project>", &(generators + "</project>"));
    build.write(
        "fines/src/main/java/fines/Note.java",
        "package fines; @lombok.Data @lombok.Builder class Note { int due; }",
    );
    let mapper = "package fines; @org.mapstruct.Mapper public interface Copier { Slip copy(Slip slip);
                  class Slip { public int due; } }";
    build.write("fines/src/main/java/fines/Copier.java", mapper);

    for goal in ["test", "firsthand:report"] {
        let outcome = build.mvn(&[goal]).success();
        assert!(outcome.stdout.contains("2 classes left out"), "{outcome}");
        let report = build.report();
        assert_eq!(
            excluded(&report),
            json!([["fines.CopierImpl", "generated"], ["fines.Note$NoteBuilder", "generated"]])
        );
        assert!(!report["methods"].to_string().contains("getDue"));
    }
    build.mvn(&["firsthand:report", "-Dfirsthand.keepGenerated"]).success();
    assert_eq!(reach(&build.report(), "copy"), "missed");
}

#[test]
fn of_a_multi_release_jar_and_of_two_classes_with_one_name_the_one_that_was_loaded_is_reported() {
    let build = Build::library();
    let multi_release = "<build><plugins><plugin><artifactId>maven-compiler-plugin</artifactId><executions><execution>\
        <id>newer</id><goals><goal>compile</goal></goals><configuration><multiReleaseOutput>true</multiReleaseOutput>\
        <compileSourceRoots><root>${project.basedir}/src/main/java17</root></compileSourceRoots></configuration>\
        </execution></executions></plugin><plugin><artifactId>maven-jar-plugin</artifactId><configuration><archive>\
        <manifestEntries><Multi-Release>true</Multi-Release></manifestEntries></archive></configuration></plugin>\
        </plugins></build></project>";
    build.edit("fines/pom.xml", "</project>", multi_release);
    let class = |name: &str, own: &str| {
        format!(
            "package any; public class {name} {{\npublic static int get() {{ return {own}(); }}\nstatic int {own}() {{ return 1; }} }}"
        )
    };
    build.write("fines/src/main/java/any/Clock.java", &class("Clock", "older"));
    build.write("fines/src/main/java17/any/Clock.java", &class("Clock", "newer"));
    build.write("fines/src/main/java/any/Name.java", &class("Name", "hidden"));
    build.write("loans/src/main/java/any/Name.java", &class("Name", "nearer"));
    build.edit("loans/src/test/java/loans/LoanTest.java", "renew(20)", "renew(any.Clock.get() + any.Name.get())");
    build.mvn(&["package"]).success();

    let report = build.report();
    assert_eq!(["newer", "nearer"].map(|method| reach(&report, method)), ["internal"; 2]);
    assert_eq!(excluded(&report), json!([["any.Clock", "other_copy"], ["any.Name", "other_copy"]]));
    let path =
        |name: &str| &report["classes"].as_array().unwrap().iter().find(|class| class["name"] == name).unwrap()["path"];
    assert_eq!(path("any.Name"), "loans/src/main/java/any/Name.java");
    assert_eq!(path("any.Clock"), "fines/src/main/java17/any/Clock.java");
}
