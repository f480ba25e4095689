//! Declares the events that rewritten code passes as numbers.

/// Makes an `enum Event` with these variants.
macro_rules! numbered_events {
    ($($name:ident),*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum Event { $($name),* }

        impl Event {
            pub fn from_number(number: i32) -> Option<Self> {
                [$(Self::$name),*].get(number as usize).copied()
            }
        }
    };
}
pub(crate) use numbered_events;
