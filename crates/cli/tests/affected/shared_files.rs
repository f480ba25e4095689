//! A class that writes a file and one that reads it are due together.

use crate::shop::Shop;

fn test_of(statements: &str) -> String {
    let file = |name: &str| format!(r#"java.nio.file.Paths.get("target/{name}.txt")"#);
    let statements = statements.replace("ORDERS", &file("orders")).replace("SCRATCH", &file("scratch"));
    format!("@Test void holds() throws Exception {{ {} }}", statements.replace("Files.", "java.nio.file.Files."))
}

#[test]
fn the_writer_and_the_reader_of_a_file_run_together_and_those_that_each_write_their_own_do_not() {
    let writer = test_of("Files.write(ORDERS, new byte[1]);");
    let reader = test_of("Files.readAllBytes(ORDERS);");
    let scratch = test_of("Files.exists(SCRATCH); Files.write(SCRATCH, new byte[1]); Files.readAllBytes(SCRATCH);");
    let shop = Shop::recorded();
    let classes = [["ExportTest", &*writer], ["ImportTest", &reader], ["OneTest", &scratch], ["TwoTest", &scratch]];
    shop.write_tests(&[&classes[..], &[["ZImportTest", &reader]]].concat());
    let prepared = shop.prepare(&["--affected"]);
    shop.test(&prepared, &classes.map(|[name, _]| format!("shop.{name}"))).success();
    shop.test(&prepared, &["shop.ZImportTest"]).success();
    assert_eq!(shop.due(), [""; 0]);

    let edited = |body: &str| body.replace("{ ", "{ new Object(); ");
    shop.write_tests(&[["ImportTest", &edited(&reader)], ["OneTest", &edited(&scratch)]]);
    assert_eq!(shop.due(), ["shop.ExportTest", "shop.ImportTest", "shop.OneTest", "shop.ZImportTest"]);

    shop.write_tests(&[["ExportTest", &edited(&writer)], ["ImportTest", &reader], ["OneTest", &scratch]]);
    assert_eq!(shop.due(), ["shop.ExportTest", "shop.ImportTest", "shop.ZImportTest"]);
    assert_eq!(shop.reasons()["shop.ImportTest"], "it shares the file target/orders.txt with ExportTest, which is due");
}
