<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.firsthand.examples</groupId>
    <artifactId>library</artifactId>
    <version>1.0</version>
  </parent>

  <artifactId>loans</artifactId>

  <dependencies>
    <dependency>
      <groupId>dev.firsthand.examples</groupId>
      <artifactId>fines</artifactId>
      <version>1.0</version>
    </dependency>
  </dependencies>
</project>
