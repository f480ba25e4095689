//! The data of a large project has millions of small records. They are written as arrays, which spares their keys.

/// Implements `Serialize` for a struct as an array of these fields. `assets/js/types.js` has the same order.
macro_rules! serialize_as_array {
    ($struct:ty: $($field:ident),+) => {
        impl serde::Serialize for $struct {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let Self { $($field),+ } = self;
                serde::Serialize::serialize(&($($field),+), serializer)
            }
        }
    };
}

pub(super) use serialize_as_array;
