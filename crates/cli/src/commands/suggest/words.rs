//! What came of a candidate, as keywords and as sentences.

use firsthand_suggest::{OfferKind, Reason};

pub fn kind(kind: OfferKind) -> &'static str {
    match kind {
        OfferKind::Adapted => "adapted",
        OfferKind::Unsupported => "unsupported",
        OfferKind::Subclass => "subclass",
        OfferKind::Pinned => "pinned",
    }
}

/// The keyword, the sentence, and any detail.
pub fn reason(reason: &Reason) -> (&'static str, &'static str, Option<&str>) {
    match reason {
        Reason::NoDirectTest => ("no_direct_test", "no passing test calls a twin directly", None),
        Reason::NoSource => ("no_source", "no test of a twin has its Java source under --test-sources", None),
        Reason::NoTemplate => {
            ("no_template", "no test of a twin can be cut down to a short one that checks the call", None)
        }
        Reason::NoInstance => ("no_instance", "no way was found to get an instance of the class", None),
        Reason::DoesNotCompile(error) => ("does_not_compile", "the adapted tests do not compile", error.lines().next()),
        Reason::Fails(thrown) => {
            ("fails", "the adapted tests throw, with each receiver that was tried", thrown.as_deref())
        }
        Reason::NotReached => ("not_reached", "the adapted tests do not reach the method", None),
        Reason::Refused(what) => ("refused", "the guard refused what the test tried to do", Some(what)),
        Reason::Unsteady => ("unsteady", "the test depends on time, chance, order or the machine", None),
        Reason::Differs => ("differs", "it disagrees with its twin, in a way that cannot be pinned", None),
        Reason::HoldsSecret => ("holds_secret", "the test would hold the value of a variable or property", None),
        Reason::ChecksNothing => ("checks_nothing", "the test also passes when the method does nothing", None),
    }
}

pub fn simple(class: &str) -> &str {
    class.rsplit('.').next().unwrap_or(class)
}
