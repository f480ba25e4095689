//! Masks the secrets in the names of recorded tests. A parameterized test is named after its arguments.

use std::path::Path;

use firsthand_analysis::Recording;
use firsthand_project::{Project, Secrets};
use firsthand_rundata::{Framework, Scope, ScopeKind};

use crate::failure::{Failure, Result};

/// `project` is the one of the run in `folder`. The recordings of other runs stay as they are.
pub fn mask_secrets(recordings: &mut [Recording], folder: &Path, project: &Project) -> Result<()> {
    let own = recordings.iter_mut().filter(|recording| Path::new(&recording.location).parent() == Some(folder));
    let scopes = own.flat_map(|recording| &mut recording.run.scopes).map(|(scope, _)| scope);
    // Most tests are named for their method or their class.
    let scopes: Vec<&mut Scope> = scopes
        .filter(|scope| scope.name.trim_end_matches("()") != scope.method && !scope.class.ends_with(&scope.name))
        .collect();
    let all_names: String = scopes.iter().flat_map(|scope| [scope.name.as_str(), "\n"]).collect();
    // Telling a secret from a literal takes all classes of the project, and is seldom needed.
    if scopes.is_empty() || !Secrets::of(&project.launch).occur_in(&all_names) {
        return Ok(());
    }
    let secrets = firsthand_worker::secrets_of(project).map_err(Failure::from_error)?;
    for scope in scopes {
        let masked = secrets.mask(&scope.name);
        let recorded = std::mem::replace(&mut scope.name, masked);
        // JUnit 3 and 4 know a test by its name, and no report shows a selector.
        if scope.kind == ScopeKind::Test && matches!(scope.framework, Framework::JUnit3 | Framework::JUnit4) {
            scope.selector = recorded;
        }
    }
    Ok(())
}
