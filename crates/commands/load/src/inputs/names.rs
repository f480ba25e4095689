//! Masks the secrets in the names of recorded tests. A parameterized test is named after its arguments.

use std::path::Path;

use firsthand_analysis::Recording;
use firsthand_project::{Project, Secrets};
use firsthand_rundata::{Framework, Scope, ScopeKind};
use firsthand_worker::Result;
use rayon::prelude::*;

/// So many names are searched for secrets as one text.
const NAMES_PER_SEARCH: usize = 2048;

/// `project` is the one of the run in `folder`. The recordings of other runs stay as they are.
pub fn mask_secrets(recordings: &mut [Recording], folder: &Path, project: &Project) -> Result<()> {
    let own = recordings.par_iter_mut().filter(|recording| Path::new(&recording.location).parent() == Some(folder));
    let scopes = own.flat_map(|recording| &mut recording.run.scopes).map(|(scope, _)| scope);
    let mut scopes: Vec<&mut Scope> = scopes.filter(|scope| scope.has_free_name()).collect();
    if scopes.is_empty() {
        return Ok(());
    }
    // The agent conceals every value, also one that the project's code spells out.
    let values = Secrets::of(&project.launch);
    scopes.par_iter_mut().for_each(|scope| {
        if let Some(name) = values.reveal(&scope.name) {
            scope.name = name;
        }
    });
    let has_value = |scopes: &[&mut Scope]| {
        let names: String = scopes.iter().flat_map(|scope| [scope.name.as_str(), "\n"]).collect();
        values.occur_in(&names)
    };
    // Telling a secret from a literal takes all classes of the project, and is seldom needed.
    if !scopes.par_chunks(NAMES_PER_SEARCH).any(has_value) {
        return Ok(());
    }
    let secrets = firsthand_worker::secrets_of(project)?;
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
