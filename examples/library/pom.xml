<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>dev.firsthand.examples</groupId>
  <artifactId>library</artifactId>
  <version>1.0</version>
  <packaging>pom</packaging>

  <modules>
    <module>fines</module>
    <module>loans</module>
  </modules>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <maven.compiler.release>17</maven.compiler.release>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <version>5.13.4</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.14.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.5.4</version>
      </plugin>
      <plugin>
        <groupId>dev.firsthand</groupId>
        <artifactId>firsthand-maven-plugin</artifactId>
        <version>0.1.0</version>
        <configuration>
          <minLineCoverage>80%</minLineCoverage>
          <minDirectApiCoverage>50%</minDirectApiCoverage>
        </configuration>
        <executions><execution><goals><goal>record</goal></goals></execution></executions>
      </plugin>
    </plugins>
  </build>
</project>
