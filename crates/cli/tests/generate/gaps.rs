//! A project with tests: only what they leave gets a new one.

use firsthand_testkit::{Project, maven, run};

use crate::{generate, items, text};

const VAULT: &str = "package shop;
public class Vault {
  private final int level;
  public Vault(String key) {
    if (key.hashCode() != -1290482519) throw new IllegalArgumentException();
    level = key.length();
  }
  public int tested(int count) { return count > 10 ? level : 0; }
  public int untested(int count) {
    if (count > level) return count - level;
    return -1;
  }
}";

const TEST: &str = "package shop;
public class VaultTest extends junit.framework.TestCase {
\tprivate Vault vault;
\tprotected void setUp() { vault = open(\"KEY\"); }
\tprivate static Vault open(String key) { return new Vault(key); }
\tpublic void testBoth() { assertEquals(0, vault.tested(1)); assertTrue(vault.tested(50) > 0); }
}";

#[test]
fn findings_and_survivors_get_tests_with_the_objects_and_in_the_style_of_the_projects_own() {
    // No search could guess the key.
    let key = "open sesame";
    let hash = key.bytes().fold(0i32, |hash, letter| hash.wrapping_mul(31).wrapping_add(letter.into()));
    let project = Project::builder().main("shop/Vault.java", &VAULT.replace("-1290482519", &hash.to_string()));
    let project = project.test("shop/VaultTest.java", &TEST.replace("KEY", key)).libraries(maven::junit4()).compile();
    let recording = project.prepare();
    recording.jvm().junit4(&["shop.VaultTest"]).run().success();
    run(&mut recording.firsthand("mutate")).success();

    let found = generate(&recording, "--steps 4000");
    let source = found.source("VaultGeneratedTest");
    assert!(found.outcome.stdout.contains("they close 1 of 1 finding"), "{}", found.outcome);
    assert!(source.contains("extends TestCase") && source.contains("\n\tpublic void testUntested"), "{source}");
    assert!(source.contains("new Vault(\"open sesame\")"), "{source}");
    // The boundary is all that the project's test leaves of that method.
    assert!(source.contains(".tested(10)") && source.matches(".tested(").count() == 1, "{source}");
    let kills = items(&found.classes[0]["tests"]).iter().flat_map(|test| items(&test["kills"]));
    let kills_in_tested = kills.filter(|kill| kill["method"]["name"] == "tested");
    let operators: Vec<&str> = kills_in_tested.map(|kill| text(&kill["operator"])).collect();
    assert_eq!(operators, ["conditionals_boundary"]);

    found.compile(&project);
    let recording = project.prepare();
    recording.jvm().junit4(&["shop.VaultTest", "shop.VaultGeneratedTest"]).run().success();
    assert!(
        run(&mut recording.firsthand("generate"))
            .success()
            .stdout
            .contains("no findings and no surviving mutants are left")
    );
    run(recording.firsthand("mutate").args(["--min-mutation-score", "100%"])).success();
}
