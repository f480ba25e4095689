//! Keeps jobs apart whose footprints meet, among all workers of this process.
//!
//! A JVM that keeps a port, a connection or a file open between jobs goes on holding it. It is ended when another
//! worker needs that, since nothing else would make it let go.

use std::sync::{Arc, Condvar, Mutex, PoisonError};

use firsthand_guard::Footprint;
use firsthand_project::lock;

use crate::jvm::Jvm;
use crate::spec::Permit;

/// Where a worker keeps its JVM between jobs. It also tells one worker from another.
pub type IdleJvm = Arc<Mutex<Option<Jvm>>>;

static HOLDERS: Mutex<Vec<Holder>> = Mutex::new(Vec::new());
static RELEASED: Condvar = Condvar::new();

#[derive(Debug)]
struct Holder {
    worker: IdleJvm,
    footprint: Footprint,
    /// Whether it may use anything besides.
    is_unknown: bool,
    is_working: bool,
}

/// Is released when it is dropped.
#[derive(Debug)]
pub struct Claim {
    worker: IdleJvm,
    /// Whether it is among the holders.
    is_listed: bool,
}

/// Waits until the job can run. The worker's JVM may have `held` open.
pub fn acquire(worker: &IdleJvm, permit: Permit<'_>, held: &Footprint) -> Claim {
    let mut wanted = Holder { worker: worker.clone(), footprint: held.clone(), is_unknown: false, is_working: true };
    match permit {
        Permit::Only(footprint) => wanted.footprint.add(footprint),
        Permit::Watch => wanted.is_unknown = true,
    }
    if !wanted.is_unknown && !wanted.footprint.reaches_outside() {
        return Claim { worker: worker.clone(), is_listed: false };
    }
    let is_blocked = |holders: &mut Vec<Holder>| holders.iter().any(|other| other.is_working && other.meets(&wanted));
    let mut holders = RELEASED.wait_while(lock(&HOLDERS), is_blocked).unwrap_or_else(PoisonError::into_inner);
    holders.retain(|other| !other.is(worker));
    for other in holders.extract_if(.., |other| other.meets(&wanted)) {
        drop(lock(&other.worker).take());
    }
    holders.push(wanted);
    Claim { worker: worker.clone(), is_listed: true }
}

/// Ends a worker's idle JVM, and only then lets others have what it held.
pub fn end(worker: &IdleJvm) {
    drop(lock(worker).take());
    lock(&HOLDERS).retain(|holder| !holder.is(worker));
}

impl Claim {
    /// Puts the JVM back, with what it still has open.
    pub fn keep_for(mut self, jvm: Jvm, held: &Footprint) {
        *lock(&self.worker) = Some(jvm);
        if held.effects().next().is_some() {
            let mut holders = lock(&HOLDERS);
            holders.retain(|holder| !holder.is(&self.worker));
            holders.push(Holder {
                worker: self.worker.clone(),
                footprint: held.clone(),
                is_unknown: false,
                is_working: false,
            });
            self.is_listed = false;
            RELEASED.notify_all();
        }
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        if self.is_listed {
            lock(&HOLDERS).retain(|holder| !holder.is(&self.worker));
            RELEASED.notify_all();
        }
    }
}

impl Holder {
    fn is(&self, worker: &IdleJvm) -> bool {
        Arc::ptr_eq(&self.worker, worker)
    }

    fn meets(&self, other: &Self) -> bool {
        self.is_unknown || other.is_unknown || self.footprint.meets(&other.footprint)
    }
}
