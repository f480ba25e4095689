//! Reads, patches and writes JVM class files.
