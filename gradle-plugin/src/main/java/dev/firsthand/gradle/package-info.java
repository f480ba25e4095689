/**
 * The Gradle plugin {@code dev.firsthand}.
 *
 * <p>While the build is configured, {@code Wiring} connects tasks. Once the task graph is known,
 * {@code Survey} copies what is needed of every project into a {@code Layout}, which is all that
 * the configuration cache has to keep. While tasks run, a {@code Recorder} serves each test task,
 * and each {@link dev.firsthand.gradle.FirsthandTask} runs the command line on a {@code Subject}.
 */
package dev.firsthand.gradle;
