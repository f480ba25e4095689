//! The user's patterns for class names.

use firsthand_classfile::binary_name;
use wildmatch::WildMatch;

/// Patterns for binary class names, with `*` and `?`. JaCoCo's path form (`a/b/*.class`) means the same.
#[derive(Debug, Default)]
pub struct Globs(Vec<Glob>);

#[derive(Debug)]
struct Glob {
    /// As the user wrote it.
    pattern: String,
    matcher: WildMatch,
}

/// In one pattern, any further `**/` stands for at least one folder.
const MAX_FOLDER_WILDCARDS: usize = 4;

impl Globs {
    pub fn new(patterns: &[String]) -> Self {
        let mut globs = Vec::new();
        for pattern in patterns {
            let dotted = binary_name(pattern.trim().trim_end_matches(".class"));
            for form in expand_folder_wildcards(&dotted) {
                globs.push(Glob { pattern: pattern.clone(), matcher: WildMatch::new(&form) });
            }
        }
        Self(globs)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether any pattern matches a name that is written with dots.
    pub fn matches(&self, name: &str) -> bool {
        self.find(name).is_some()
    }

    /// The first pattern that matches the text.
    pub(crate) fn find(&self, text: &str) -> Option<&str> {
        self.0.iter().find(|glob| glob.matcher.matches(text)).map(|glob| glob.pattern.as_str())
    }

    /// The first pattern that matches a class, or a class that it is nested in.
    pub fn find_class(&self, name: &str) -> Option<&str> {
        self.find(name).or_else(|| name.match_indices('$').find_map(|(end, _)| self.find(&name[..end])))
    }
}

/// `**.` stands for no package or for some, which takes two plain patterns.
fn expand_folder_wildcards(pattern: &str) -> Vec<String> {
    let mut parts = pattern.splitn(MAX_FOLDER_WILDCARDS + 1, "**.");
    let mut forms = vec![parts.next().unwrap_or_default().to_owned()];
    for part in parts {
        forms = forms.iter().flat_map(|form| [format!("{form}{part}"), format!("{form}*.{part}")]).collect();
    }
    forms
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_stars_stand_for_any_number_of_packages() {
        let globs = Globs::new(&["**/dto/**/Cart.class".to_owned()]);
        let classes = ["dto.Cart", "a.b.dto.Cart$1", "a.dto.c.Cart", "a.dto.GoCart", "nodto.Cart"];
        assert_eq!(classes.map(|class| globs.find_class(class).is_some()), [true, true, true, false, false]);
    }
}
