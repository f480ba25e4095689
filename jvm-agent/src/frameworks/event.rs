//! What a hooked framework or executor can report. Rewritten code passes an event as its number.

use crate::numbered::numbered_events;

// `FirsthandEvents` knows the numbers of the first three.
numbered_events! {
    TaskSubmitted, TaskStarts, TaskEnds, Preparing, SpringContextStarts, SpringContextStarted,
    JUnit3Constructing, JUnit3Constructed, JUnit3SuiteMade, JUnit3SuiteStarts, JUnit3SuiteEnds,
    JUnit3Started, JUnit3Failed, JUnit3Finished,
    JUnit4RunnerStarts, JUnit4RunnerEnds, JUnit4Started, JUnit4Failed, JUnit4Aborted, JUnit4Ignored, JUnit4Finished,
    PlatformStarted, PlatformSkipped, PlatformFinished,
    TestNgClassStarts, TestNgClassEnds, TestNgStarts, TestNgEnds, TestNgResults, TestNgConfigures
}
