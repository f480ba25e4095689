//! Upstream source archives from Debian's pool, which unlike Maven Central has the tests and their resources.

use std::path::{Path, PathBuf};
use std::process::Command;

use firsthand_testkit::{files, run};

#[derive(Debug, Hash)]
pub struct Archive {
    pub package: &'static str,
    pub version: &'static str,
    pub sha256: &'static str,
}

impl Archive {
    /// Unpacks the project into `folder`.
    pub fn unpack(&self, folder: &Path) {
        let mut tar = Command::new("tar");
        run(tar.arg("-xf").arg(self.download()).arg("--strip-components=1").arg("-C").arg(folder)).success();
    }

    /// Goes through apt, so that its mirrors and proxy apply; changes nothing on the system and needs no root.
    fn download(&self) -> PathBuf {
        let Archive { package, version, sha256 } = self;
        let name = format!("{package}_{version}.orig.tar.xz");
        let file = files::cache().join("downloads").join(&name);
        files::create_folder(&files::cache().join("downloads"));
        let prefix = &package[..if package.starts_with("lib") { 4 } else { 1 }];
        let path = format!("pool/main/{prefix}/{package}/{name}");
        let partial = file.with_extension("partial");
        for mirror in mirrors() {
            if file.exists() {
                break;
            }
            let mut helper = Command::new("/usr/lib/apt/apt-helper");
            helper.arg("download-file").arg(format!("{mirror}{path}")).arg(&partial).arg(format!("SHA256:{sha256}"));
            if run(&mut helper).code == Some(0) {
                std::fs::rename(&partial, &file).expect("the download can be renamed in its own folder");
            }
        }
        assert!(
            file.exists(),
            "cannot get {name} through apt. Without Debian 12, download {path} from any Debian mirror \
             (SHA-256 {sha256}) and save it as {}",
            file.display()
        );
        file
    }
}

/// The system's own mirrors, those for security updates last; none where there is no apt.
fn mirrors() -> Vec<String> {
    let listing =
        Command::new("apt-get").args(["indextargets", "--no-release-info", "--format", "$(REPO_URI)"]).output();
    let listing = listing.map(|output| String::from_utf8_lossy(&output.stdout).into_owned()).unwrap_or_default();
    let mut mirrors: Vec<_> = listing.lines().map(String::from).collect();
    mirrors.sort_by_key(|mirror| (mirror.contains("security"), mirror.clone()));
    mirrors.dedup();
    mirrors
}
