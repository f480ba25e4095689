pluginManagement {
    repositories {
        mavenLocal() // Where `cargo xtask install` puts the plugin.
    }
}

dependencyResolutionManagement {
    repositories {
        mavenCentral()
    }
}

rootProject.name = "library"

include("fines", "loans")
