//! The number by which a class file names one of its constants.

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct PoolIndex(pub u16);

impl From<PoolIndex> for u16 {
    fn from(PoolIndex(number): PoolIndex) -> Self {
        number
    }
}

impl From<PoolIndex> for usize {
    fn from(PoolIndex(number): PoolIndex) -> Self {
        number.into()
    }
}
