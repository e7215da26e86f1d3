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

  <artifactId>gamboa-interop</artifactId>
  <name>Gamboa</name>
  <description>Devices, streams and zero-copy memory under an OpenMP-style interop layer.</description>

  <properties>
    <drivers>${gamboa.root}/test-drivers/build</drivers>
  </properties>

  <dependencies>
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
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-lang3</artifactId>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <version>1.9.3</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.1</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <executions>
          <!-- Everything, on PoCL and the test drivers together. -->
          <execution>
            <id>default-test</id>
            <configuration>
              <systemPropertyVariables>
                <gamboa.test.expect>cuda,hip,opencl</gamboa.test.expect>
                <gamboa.cuda.library>${drivers}/cuda/libcuda.so.1</gamboa.cuda.library>
                <gamboa.nvrtc.library>${drivers}/cuda/libnvrtc.so.13</gamboa.nvrtc.library>
                <gamboa.hip.library>${drivers}/hip/libamdhip64.so.6</gamboa.hip.library>
                <gamboa.hiprtc.library>${drivers}/hip/libhiprtc.so.6</gamboa.hiprtc.library>
              </systemPropertyVariables>
            </configuration>
          </execution>
          <!-- The contract on a CUDA 11.4 driver. -->
          <execution>
            <id>cuda-old</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <includes>
                <include>dev/gamboa/contract/*Test.java</include>
              </includes>
              <reportNameSuffix>cuda-old</reportNameSuffix>
              <systemPropertyVariables>
                <gamboa.test.expect>cuda</gamboa.test.expect>
                <gamboa.runtimes>cuda</gamboa.runtimes>
                <gamboa.cuda.library>${drivers}/cuda-old/libcuda.so.1</gamboa.cuda.library>
                <gamboa.nvrtc.library>${drivers}/cuda/libnvrtc.so.13</gamboa.nvrtc.library>
              </systemPropertyVariables>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <!-- The contract suite, for the hardware kit. -->
          <execution>
            <goals>
              <goal>test-jar</goal>
            </goals>
            <configuration>
              <includes>
                <include>dev/gamboa/contract/**</include>
              </includes>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
