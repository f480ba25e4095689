//! What the pictures of all formats share.

/// Stands in a comment at the start of each picture's file, so that a later run knows its own.
pub const MARK: &str = "Written by Firsthand.";

/// The report's own colours. Gaps are also dashed, and marked by a ring.
pub const INK: &str = "#171c26";
pub const SOFT: &str = "#596273";
pub const RULE: &str = "#c9ced8";
pub const STATE: &str = "#2563eb";
pub const STATE_WASH: &str = "#ebf1fd";
pub const GAP: &str = "#c77700";
pub const GAP_INK: &str = "#8a5300";
pub const EXCEPTION: &str = "#d6264f";
pub const EXCEPTION_WASH: &str = "#fdeef1";
