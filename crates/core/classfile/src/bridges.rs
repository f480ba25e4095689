//! Where the bridge methods of a class lead.

use std::collections::HashMap;

use crate::{ClassFile, MethodSignature, Result, access, without_value_class_hash};

impl ClassFile<'_> {
    /// For each method that bridges lead to, the descriptors of those bridges.
    pub fn bridges(&self) -> Result<HashMap<MethodSignature<'_>, Vec<String>>> {
        let mut bridges = HashMap::<_, Vec<_>>::new();
        for bridge in self.methods.iter().filter(|method| method.access & access::BRIDGE != 0) {
            let Some(code) = self.code(bridge)? else { continue };
            let calls = code.insns.iter().filter(|insn| insn.is_invoke());
            let mut targets = calls.filter_map(|insn| self.pool.member(insn.constant()?).ok());
            if let Some(target) =
                targets.rfind(|target| without_value_class_hash(target.name) == without_value_class_hash(bridge.name()))
            {
                bridges.entry(target.signature()).or_default().push(bridge.descriptor().to_owned());
            }
        }
        Ok(bridges)
    }
}
