/** Unpacks and starts the native files. Knows no build tool, so that every plugin can share it. */
package dev.firsthand.launcher;
