//! Splits a Java name into its words.

/// `Map`, `Entry` and `Set` for `Map.EntrySet`. Each capital starts a word, so `URL` has three.
///
/// The crates that convert case also split at digits or underscores and drop brackets, which belong to a word here.
pub fn camel_case_words(name: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for part in name.split('.') {
        let mut start = 0;
        for (capital, _) in part.match_indices(char::is_uppercase) {
            words.push(&part[start..capital]);
            start = capital;
        }
        words.push(&part[start..]);
    }
    words.retain(|word| !word.is_empty());
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn capitals_and_dots_start_words() {
        assert_eq!(camel_case_words("Map.EntrySet"), ["Map", "Entry", "Set"]);
        assert_eq!(camel_case_words("toURL"), ["to", "U", "R", "L"]);
        assert_eq!(camel_case_words("base64Größe[]"), ["base64", "Größe[]"]);
        assert!(camel_case_words("").is_empty());
    }
}
