//! Android's local unit tests, with the real plugin. They run no tool of the SDK, so a folder in its shape does.

use std::fs;
use std::process::Command;

use firsthand_testkit::gradle::Release;
use firsthand_testkit::{files, maven, run};

use crate::build::{Build, assert_failed, assert_says, reach};

const BUILD_TOOLS: [&str; 6] = ["aapt", "aapt2", "aidl", "dexdump", "split-select", "zipalign"];

fn write_sdk(build: &Build) {
    let platform = "sdk/platforms/android-16";
    let tools = "sdk/build-tools/35.0.0";
    build.write(
        &format!("{platform}/source.properties"),
        "Pkg.Revision=1\nAndroidVersion.ApiLevel=16\nPlatform.Version=4.1",
    );
    build.write(&format!("{platform}/build.prop"), "ro.build.version.sdk=16\nro.build.version.release=4.1");
    build.write(&format!("{platform}/framework.aidl"), "");
    let android = maven::artifact("com.google.android:android:4.1.1.4");
    fs::copy(android, build.path(&format!("{platform}/android.jar"))).unwrap();
    build.write(&format!("{tools}/source.properties"), "Pkg.Revision=35.0.0");
    for tool in BUILD_TOOLS.into_iter().chain(["llvm-rs-cc", "renderscript/include/a", "renderscript/clang-include/a"])
    {
        build.write(&format!("{tools}/{tool}"), "");
    }
    // That jar lacks Java's own classes.
    let jdk = build.gradle.jdk();
    let classes = files::scratch();
    let mut extract = Command::new(jdk.tool("jimage"));
    extract.args(["extract", "--include", "regex:/java.base/java/(lang|io)/.*", "--dir"]).arg(classes.path());
    run(extract.arg(jdk.home().join("lib/modules"))).success();
    let mut pack = Command::new(jdk.tool("jar"));
    pack.arg("cf").arg(build.path(&format!("{tools}/core-lambda-stubs.jar")));
    run(pack.arg("-C").arg(classes.path().join("java.base")).arg(".")).success();
    build.write("local.properties", &format!("sdk.dir={}", build.path("sdk").display().to_string().replace('\\', "/")));
    build.write("gradle.properties", "android.builder.sdkDownload=false");
}

#[test]
fn the_debug_variant_is_measured_once_and_without_its_generated_code() {
    let version = if Release::current().major == 8 { "8.7.3" } else { "8.13.0" };
    let build = Build::with_plugin("com.android.library", &format!("com.android.tools.build:gradle:{version}"));
    write_sdk(&build);
    build.configure(
        "android { namespace = 'till'; compileSdk = 16; buildToolsVersion = '35.0.0'; buildFeatures.buildConfig = true }
         dependencies { testImplementation 'junit:junit:4.13.2' }
         firsthand.minLineCoverage = '99%'",
    );
    let till = "package till;\npublic class Till {\n public int price(int cents) { return 2 * cents; }\n \
                public int refund(int cents) { return -cents; }\n}";
    let test = "package till; public class TillTest {
                  @org.junit.Test public void prices() { org.junit.Assert.assertEquals(4, new Till().price(2)); } }";
    build.write("src/main/java/till/Till.java", till).write("src/test/java/till/TillTest.java", test);

    let outcome = build.gradle("testReleaseUnitTest test firsthandCheck --continue --warning-mode=none");
    assert_failed(&outcome, &["(2 of 3 lines)", "src/main/java/till/Till.java:4"]);
    assert_says(&outcome, &[":testReleaseUnitTest", "1 test ran"]);
    assert_eq!(["Till.price", "Till.refund"].map(|name| reach(&build.report(), name).to_owned()), ["direct", "missed"]);

    build.configure(
        "androidComponents.beforeVariants(androidComponents.selector().all()) { it.enableUnitTest = false }",
    );
    assert_failed(&build.gradle("firsthandCheck --warning-mode=none"), &["no Android variant with local unit tests"]);
}
