//! Times from a Maven log whose lines start with milliseconds.

use anyhow::{Result, ensure};

/// Surefire draws this around `T E S T S`. Maven's own rules are longer.
const SUREFIRE_RULE: &str = "] -------------------------------------------------------";

/// A goal lasts until Maven's next heading, so the summary after the last module counts as part of it.
pub fn seconds_in_goals(log: &str, plugin: &str) -> Result<f64> {
    let mut total = 0.0;
    let mut goal_start = None;
    for (stamp, text) in log.lines().filter_map(|line| line.split_once(' ')) {
        let Ok(millis) = stamp.parse::<f64>() else { continue };
        let Some((_, heading)) = text.split_once("] ---") else { continue };
        if text.ends_with(SUREFIRE_RULE) {
            continue;
        }
        if let Some(start) = goal_start.take() {
            total += (millis - start) / 1e3;
        }
        // Maven 3.8 names a plugin by its artifact, later ones by its prefix.
        if heading.trim_start().trim_start_matches("maven-").starts_with(plugin) {
            goal_start = Some(millis);
        }
    }
    ensure!(goal_start.is_none(), "a goal has no end in the log");
    Ok(total)
}

#[cfg(test)]
mod tests {
    use super::seconds_in_goals;

    #[test]
    fn the_summary_counts_as_part_of_our_last_goal() {
        let log = "1000 [INFO] --- jacoco:0.8:report @ a ---\n1200 [INFO] Analyzed\n1500 [INFO] --- firsthand:1:report @ a ---\n\
                   1750 [INFO] Firsthand: 2 tests ran\n2500 [INFO] ------";
        assert_eq!(seconds_in_goals(log, "jacoco").unwrap(), 0.5);
        assert_eq!(seconds_in_goals(log, "firsthand").unwrap(), 1.0);
    }

    #[test]
    fn surefires_goal_is_known_by_its_artifact_and_outlasts_its_own_banner() {
        let goal = "1000 [INFO] --- maven-surefire-plugin:3.5.6:test @ a ---";
        let log = format!("{goal}\n1100 [INFO] {}\n3000 [INFO] {}", "-".repeat(55), "-".repeat(72));
        assert_eq!(seconds_in_goals(&log, "surefire").unwrap(), 2.0);
    }
}
