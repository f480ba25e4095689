plugins {
    id("dev.firsthand") version "0.1.0"
}

firsthand {
    minLineCoverage = "80%"
    minDirectApiCoverage = "50%"
}
