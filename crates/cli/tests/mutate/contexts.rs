//! Spring's contexts take long to start, so mutants share them.

use firsthand_testkit::{Project, files, maven};

use crate::{mutate, property};

const PRICES: &str = "public class Prices {
  public int total(int price, int tax) {
    return price + tax; //: math killed, primitive_returns killed
  }
  public int twice(int price) {
    return price * 2; //: math survived, primitive_returns survived
  }
}";

/// Each start is noted in a file. As Hibernate does, the first in a class loader defines a class there for all.
const CONFIG: &str = r#"import java.nio.file.*;
  class Config {
    @org.springframework.context.annotation.Bean Prices prices() throws Exception {
      Files.write(Paths.get(System.getProperty("starts")), new byte[1], StandardOpenOption.APPEND);
      try {
        Config.class.getClassLoader().loadClass("Proxy");
      } catch (ClassNotFoundException e) {
        java.lang.invoke.MethodHandles.lookup().defineClass(Files.readAllBytes(Paths.get(System.getProperty("proxy"))));
      }
      return new Prices();
    }
    static class Other {}
  }"#;

#[test]
fn mutants_that_run_after_a_context_has_started_need_no_new_one() {
    let test = |name: &str, configuration: &str, body: &str| {
        format!(
            "@org.springframework.test.context.junit.jupiter.SpringJUnitConfig({{{configuration}}}) class {name} {{
              @org.springframework.beans.factory.annotation.Autowired Prices prices;
              @org.junit.jupiter.api.Test void t() throws Exception {{ {body} }}
            }}"
        )
    };
    let slow = "Thread.sleep(600); org.junit.jupiter.api.Assertions.assertEquals(3, prices.total(1, 2));";
    let spring =
        maven::resolve(&["org.springframework:spring-context:5.3.39", "org.springframework:spring-test:5.3.39"]);
    let project = Project::builder()
        .main("Prices.java", PRICES)
        .test("Config.java", CONFIG)
        .test("ATest.java", &test("ATest", "Config.class", slow))
        .test("BTest.java", &test("BTest", "Config.class, Config.Other.class", "prices.twice(2);"))
        .libraries([maven::junit5(), spring].concat())
        .compile();
    let proxy = Project::builder().main("Proxy.java", "class Proxy {}").compile();
    let folder = files::outside();
    let starts = folder.path().join("starts");
    files::write(&starts, "");
    let options = [property("starts", &starts), property("proxy", &proxy.classes().join("Proxy.class"))];
    let recording = project.prepare_with(options.iter().map(|option| format!("--jvm-option={option}")));
    recording.jvm().after(&options).junit5(&["ATest", "BTest"]).run().success();

    files::write(&starts, "");
    mutate(&recording, &[]).assert_as_marked(&project);
    // Each of the two starts once while the guard watches, and once for the mutants.
    assert_eq!(files::read(&starts).len(), 4);
}
