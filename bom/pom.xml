<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- No parent: whoever imports this would also get the parent's versions of JUnit and the rest. -->
  <groupId>dev.gamboa</groupId>
  <artifactId>gamboa-bom</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>

  <name>Gamboa BOM</name>
  <description>One version for all of Gamboa's jars.</description>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.gamboa</groupId>
        <artifactId>gamboa-interop</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.gamboa</groupId>
        <artifactId>gamboa-blas</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.gamboa</groupId>
        <artifactId>gamboa-bindings-loader</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.gamboa</groupId>
        <artifactId>gamboa-bindings-cuda</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.gamboa</groupId>
        <artifactId>gamboa-bindings-hip</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.gamboa</groupId>
        <artifactId>gamboa-bindings-hsa</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.gamboa</groupId>
        <artifactId>gamboa-bindings-opencl</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.1.4</version>
        </plugin>
        <!-- So that "mvn spotless:apply" at the root can pass through this module. -->
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.12.0</version>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
