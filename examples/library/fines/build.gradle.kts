plugins {
    `java-library`
}

tasks.compileJava {
    options.release = 17
}
