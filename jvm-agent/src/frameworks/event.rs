//! What a hooked framework or executor can report. Rewritten code passes an event as its number.

macro_rules! events {
    ($($name:ident),*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum Event { $($name),* }
        const EVENTS: &[Event] = &[$(Event::$name),*];
    };
}

// `FirsthandEvents` knows the numbers of the first three.
events! {
    TaskSubmitted, TaskStarts, TaskEnds, Preparing, SpringContextStarts, SpringContextStarted,
    JUnit3Constructing, JUnit3Constructed, JUnit3SuiteMade, JUnit3SuiteStarts, JUnit3SuiteEnds,
    JUnit3Started, JUnit3Failed, JUnit3Finished,
    JUnit4RunnerStarts, JUnit4RunnerEnds, JUnit4Started, JUnit4Failed, JUnit4Aborted, JUnit4Ignored, JUnit4Finished,
    PlatformStarted, PlatformSkipped, PlatformFinished,
    TestNgClassStarts, TestNgClassEnds, TestNgStarts, TestNgEnds, TestNgResults, TestNgConfigures
}

impl Event {
    pub fn from_number(number: i32) -> Option<Self> {
        EVENTS.get(number as usize).copied()
    }
}
