//! The reader and the editor, judged by the JDK's own classes, by an independent reader and by the JVM's verifier.

mod editor;
mod jdk;
mod limits;
mod malformed;
mod peer;
