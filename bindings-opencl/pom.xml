<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.gamboa</groupId>
    <artifactId>gamboa-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>gamboa-bindings-opencl</artifactId>
  <name>Gamboa bindings: OpenCL</name>
  <description>Raw Java bindings for OpenCL 3.0 and its extensions.</description>

  <dependencies>
    <dependency>
      <groupId>dev.gamboa</groupId>
      <artifactId>gamboa-bindings-loader</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>default-compile</id>
            <configuration>
              <compileSourceRoots>
                <root>${project.basedir}/src/main/java</root>
                <root>${project.basedir}/src/generated/java</root>
              </compileSourceRoots>
              <!-- Generated code gets no static checks. -->
              <compilerArgs combine.self="override"/>
              <failOnWarning>false</failOnWarning>
              <proc>none</proc>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
