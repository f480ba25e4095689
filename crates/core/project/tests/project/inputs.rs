//! Whether an input has changed, and what is stored of it.

use std::fs;
use std::path::Path;

use firsthand_classfile::ClassFile;
use firsthand_project::{Inputs, Launch, Project};
use firsthand_rundata::AccessKind::{Bundle, List, Probe, Read, Resource, Variable};
use firsthand_rundata::Input;

use crate::write;

fn inputs_of(root: &Path, token: &str) -> Inputs {
    let launch = Launch { env: [("TOKEN".to_owned(), token.to_owned())].into(), ..Launch::default() };
    Inputs::of(&Project { root: root.to_owned(), classes: vec![root.join("classes")], launch, ..Project::default() })
}

#[test]
fn each_input_changes_only_with_what_its_access_shows_also_in_a_moved_checkout() {
    let folder = tempfile::tempdir().unwrap();
    let old_root = folder.path().join("old");
    for file in ["data/a.txt", "classes/shop/rates.csv", "classes/shop/messages.properties"] {
        write(&old_root.join(file), "one");
    }
    let inputs = inputs_of(&old_root, "");
    let files = [(Read, "data/a.txt"), (Probe, "data/a.txt"), (List, "data"), (Probe, "data/b.txt")];
    let mut all = Vec::from(files.map(|(kind, file)| inputs.file(kind, &old_root.join(file), false)));
    let named = [(Resource, "shop/rates.csv"), (Resource, "new.csv"), (Bundle, "shop/messages")];
    all.extend(named.map(|(kind, name)| inputs.named(kind, name)));

    let root = folder.path().join("new");
    fs::rename(&old_root, &root).unwrap();
    for (file, expected) in [
        ("classes/shop/messagesOld.properties", &[][..]),
        ("data/a.txt", &[(Read, "data/a.txt")]),
        ("data/b.txt", &[(List, "data"), (Probe, "data/b.txt")]),
        ("classes/shop/rates.csv", &[(Resource, "shop/rates.csv")]),
        ("classes/new.csv", &[(Resource, "new.csv")]),
        ("classes/shop/messages_de.properties", &[(Bundle, "shop/messages")]),
    ] {
        write(&root.join(file), "two");
        let inputs = inputs_of(&root, "");
        let changed = Vec::from_iter(all.extract_if(.., |input| !inputs.is_unchanged(input)));
        assert_eq!(Vec::from_iter(changed.iter().map(|input| (input.kind, input.target.as_str()))), expected);
    }
}

#[test]
fn a_secret_is_neither_stored_nor_digested_well_enough_to_confirm_a_guess() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().join("shop");
    write(&root.join(".env"), "opensesame1");
    write(&folder.path().join("password"), "opensesame1");
    let inputs = inputs_of(&root, "opensesame1");
    let all = [
        inputs.named(Variable, "TOKEN"),
        inputs.file(Probe, &root.join("opensesame1.txt"), false),
        inputs.named(Resource, "keys/opensesame1.pem"),
        inputs.file(Read, &root.join(".env"), false),
        inputs.file(Read, &folder.path().join("password"), false),
    ];
    for input in &all {
        assert!(!input.target.contains("opensesame"), "{input:?}");
        // Without the key, nothing else of the digest tells anything.
        assert!(inputs.is_unchanged(&Input { digest: input.digest & 0x1_ffff, ..input.clone() }), "{input:?}");
        assert!(inputs.is_unchanged(input), "{input:?}");
    }
    let with_another_value = inputs_of(&root, "another2");
    assert!(!all[..2].iter().any(|input| with_another_value.is_unchanged(input)));
}

#[test]
fn a_resource_whose_name_has_a_value_by_chance_changes_with_the_resource_and_not_with_the_value() {
    let root = tempfile::tempdir().unwrap();
    let classes = root.path().join("classes");
    write(&classes.join("texts/main.properties"), "one");
    let on_main = inputs_of(root.path(), "main");
    let all = [on_main.named(Resource, "rates/main.csv"), on_main.named(Bundle, "texts/main")];
    assert_eq!(all[0].target, "rates/${TOKEN}.csv");
    let unchanged_on_branch = || all.each_ref().map(|input| inputs_of(root.path(), "feature").is_unchanged(input));

    write(&classes.join("rates/other.txt"), "");
    assert_eq!(unchanged_on_branch(), [true, true]);
    write(&classes.join("rates/main.csv"), "");
    write(&classes.join("texts/main.properties"), "two");
    assert_eq!(unchanged_on_branch(), [false, false]);
}

#[test]
fn a_resource_that_is_only_found_counts_by_its_places_unless_a_jar_may_have_it() {
    let root = tempfile::tempdir().unwrap();
    let folders = ["classes", "tests"].map(|name| root.path().join(name));
    write(&folders[0].join("shop.css"), "one");
    write(&folders[1].join("other.css"), "");
    let project = Project { root: root.path().into(), classes: folders.to_vec(), ..Project::default() };
    assert_eq!(Inputs::of(&project).lookup("shop.css"), None);

    let inputs = Inputs::of(&Project { classpath: folders.to_vec(), ..project });
    let found = inputs.lookup("shop.css").unwrap();
    write(&folders[0].join("shop.css"), "two");
    assert!(inputs.is_unchanged(&found));
    write(&folders[1].join("shop.css"), "two");
    assert!(!inputs.is_unchanged(&found));
}

#[test]
fn a_new_resource_in_a_listing_is_told_from_a_new_class() {
    let root = tempfile::tempdir().unwrap();
    let folder = root.path().join("classes/shop");
    write(&folder.join("Cart.class"), "");
    let inputs = inputs_of(root.path(), "");
    let listing = inputs.file(List, &folder, false);
    write(&folder.join("Till.class"), "");
    assert!(!inputs.is_unchanged(&listing) && inputs.is_unchanged_but_for_classes(&listing));
    write(&folder.join("TillMapper.xml"), "");
    assert!(!inputs.is_unchanged_but_for_classes(&listing));
}

#[test]
fn a_library_that_lists_variables_depends_on_all_that_it_can_have_a_name_for() {
    let root = tempfile::tempdir().unwrap();
    let classes = root.path().join("classes");
    write(&classes.join("application-test.properties"), "# ticket.id=1\nweb-shop.fee=3\n");
    write(&classes.join("config/application.yml"), "billing:\n  build: ${REGION:eu}\n");
    write(&classes.join("application.conf"), "db { url = ${?JDBC_URL} }\n");
    write(&classes.join("messages.properties"), "greeting.text=Hello\n");
    write(&classes.join("mail.properties"), "host=${RELAY}\n");
    let mut class = ClassFile::new(52, 0, "Till").unwrap();
    for text in ["till.rates", "${shift.length:8}", "image"] {
        class.pool.add_utf8(text).unwrap();
    }
    fs::write(classes.join("Till.class"), class.to_bytes().unwrap()).unwrap();
    let classpath = ["mybatis-3.5.jar", "github-api-1.3.jar"].map(|jar| root.path().join(jar)).to_vec();
    let project = Project { root: root.path().into(), classes: vec![classes], classpath, ..Project::default() };
    let with_variable = |name: &str| {
        let launch = Launch { env: [(name.to_owned(), "set".to_owned())].into(), ..Launch::default() };
        Inputs::of(&Project { launch, ..project.clone() })
    };
    let listed = with_variable("UNUSED").named(Variable, "SPRING_*");
    for name in ["SPRING_MAIN_LAZY", "WEBSHOP_FEE", "WEB_SHOP_FEE", "BILLING_RATE", "REGION", "JDBC_URL", "DB_URL"] {
        assert!(!with_variable(name).is_unchanged(&listed), "{name}");
    }
    for name in ["RELAY", "TILL_RATES_TEA", "SHIFT_LENGTH", "MYBATIS_LAZY", "LOGGING_LEVEL_ROOT"] {
        assert!(!with_variable(name).is_unchanged(&listed), "{name}");
    }
    for name in ["BUILD_NUMBER", "TICKET_ID", "GREETING_TEXT", "BILLINGS", "IMAGE_TAG", "GITHUB_SHA"] {
        assert!(with_variable(name).is_unchanged(&listed), "{name}");
    }

    let by_unknown_code = with_variable("BUILD_NUMBER").named(Variable, "*");
    let unchanged =
        ["TICKET_ID", "GITHUB_SHA", "OLDPWD"].map(|name| with_variable(name).is_unchanged(&by_unknown_code));
    assert_eq!(unchanged, [false, true, true]);
}

#[test]
fn a_file_that_the_tests_made_is_unchanged_while_it_is_absent_or_as_they_left_it() {
    let root = tempfile::tempdir().unwrap();
    let file = root.path().join("approved.txt");
    let inputs = inputs_of(root.path(), "");
    let absent = inputs.file(Probe, &file, false);
    write(&file, "by the test");
    let input = Input { left: Some(inputs.left(&absent)), ..absent };
    assert!(inputs.is_unchanged(&input));
    write(&file, "by the user");
    assert!(!inputs.is_unchanged(&input));
    fs::remove_file(&file).unwrap();
    assert!(inputs.is_unchanged(&input));
}
