plugins {
    `java-library`
}

dependencies {
    api(project(":fines"))
    testImplementation("org.junit.jupiter:junit-jupiter:5.13.4")
    testRuntimeOnly("org.junit.platform:junit-platform-launcher:1.13.4")
}

tasks.compileJava {
    options.release = 17
}

tasks.test {
    useJUnitPlatform()
}
