//! Whether an input has changed, and what is stored of it.

use std::fs;
use std::path::Path;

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
        inputs.named(Resource, "keys/opensesame1.pem"),
        inputs.file(Probe, &root.join("opensesame1.txt"), false),
        inputs.file(Read, &root.join(".env"), false),
        inputs.file(Read, &folder.path().join("password"), false),
    ];
    for input in &all {
        assert!(!input.target.contains("opensesame") && input.digest < 1 << 17, "{input:?}");
        assert!(inputs.is_unchanged(input), "{input:?}");
    }
    let with_another_value = inputs_of(&root, "another2");
    assert!(!all[..3].iter().any(|input| with_another_value.is_unchanged(input)));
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
fn a_library_that_lists_variables_depends_on_its_own_and_on_those_that_the_configuration_refers_to() {
    let root = tempfile::tempdir().unwrap();
    let classes = root.path().join("classes");
    write(&classes.join("application-test.properties"), "# ticket.id=1\nweb-shop.fee=3\n");
    write(&classes.join("config/application.yml"), "billing:\n  build: ${REGION:eu}\n");
    write(&classes.join("application.conf"), "db { url = ${?JDBC_URL} }\n");
    write(&classes.join("messages.properties"), "greeting.text=Hello\n");
    let with_variable = |name: &str| {
        let launch = Launch { env: [(name.to_owned(), "set".to_owned())].into(), ..Launch::default() };
        Inputs::of(&Project { root: root.path().into(), classes: vec![classes.clone()], launch, ..Project::default() })
    };
    let listed = with_variable("UNUSED").named(Variable, "SPRING_*");
    for name in ["SPRING_MAIN_LAZY", "WEBSHOP_FEE", "WEB_SHOP_FEE", "BILLING_RATE", "REGION", "JDBC_URL", "DB_URL"] {
        assert!(!with_variable(name).is_unchanged(&listed), "{name}");
    }
    for name in ["BUILD_NUMBER", "TICKET_ID", "GREETING_TEXT", "BILLINGS"] {
        assert!(with_variable(name).is_unchanged(&listed), "{name}");
    }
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
