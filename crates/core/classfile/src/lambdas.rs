//! Where a lambda or a method reference leads.

use crate::{BootstrapMethod, ClassFile, Constant, Insn, PoolIndex};

impl ClassFile<'_> {
    /// The constant of the method that the instruction makes a lambda of, if it makes one. `bootstraps` are the class's
    /// [`bootstrap_methods`](Self::bootstrap_methods).
    pub fn lambda_target(&self, insn: &Insn, bootstraps: &[BootstrapMethod]) -> Option<PoolIndex> {
        let Constant::InvokeDynamic(bootstrap, _) = self.pool.get(insn.constant()?) else { return None };
        // The second argument of `LambdaMetafactory` is the implementation.
        let implementation = bootstraps.get(usize::from(*bootstrap))?.arguments.get(1)?;
        match self.pool.get(*implementation) {
            Constant::MethodHandle(_, method) => Some(*method),
            _ => None,
        }
    }
}
