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

  <artifactId>gamboa-blas</artifactId>
  <name>Gamboa BLAS</name>
  <description>Matrix and vector products through cuBLAS, hipBLAS or CLBlast.</description>

  <properties>
    <drivers>${gamboa.root}/test-drivers/build</drivers>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.gamboa</groupId>
      <artifactId>gamboa-interop</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.gamboa</groupId>
      <artifactId>gamboa-test-needs</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>gamboa-blas</finalName>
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
            </configuration>
          </execution>
          <execution>
            <id>default-testCompile</id>
            <configuration>
              <useModulePath>false</useModulePath>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <executions>
          <!-- The real CLBlast on PoCL, and the stand-ins for cuBLAS and hipBLAS 2. -->
          <execution>
            <id>default-test</id>
            <configuration>
              <systemPropertyVariables>
                <gamboa.test.expect>cuda,hip,opencl</gamboa.test.expect>
                <gamboa.cuda.library>${drivers}/cuda/libcuda.so.1</gamboa.cuda.library>
                <gamboa.nvrtc.library>${drivers}/cuda/libnvrtc.so.13</gamboa.nvrtc.library>
                <gamboa.cublas.library>${drivers}/blas/libcublas.so.13</gamboa.cublas.library>
                <gamboa.hip.library>${drivers}/hip/libamdhip64.so.6</gamboa.hip.library>
                <gamboa.hiprtc.library>${drivers}/hip/libhiprtc.so.6</gamboa.hiprtc.library>
                <gamboa.hsa.library>${drivers}/hsa/libhsa-runtime64.so.1</gamboa.hsa.library>
                <gamboa.hipblas.library>${drivers}/blas/libhipblas.so.2</gamboa.hipblas.library>
              </systemPropertyVariables>
            </configuration>
          </execution>
          <execution>
            <id>hipblas-3</id>
            <phase>${gamboa.more.tests}</phase>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <includes>
                <include>**/RoutinesTest.java</include>
              </includes>
              <reportNameSuffix>hipblas-3</reportNameSuffix>
              <systemPropertyVariables>
                <gamboa.test.expect>hip</gamboa.test.expect>
                <gamboa.runtimes>hip</gamboa.runtimes>
                <gamboa.hip.library>${drivers}/hip/libamdhip64.so.6</gamboa.hip.library>
                <gamboa.hiprtc.library>${drivers}/hip/libhiprtc.so.6</gamboa.hiprtc.library>
                <gamboa.hipblas.library>${drivers}/blas/libhipblas.so.3</gamboa.hipblas.library>
              </systemPropertyVariables>
            </configuration>
          </execution>
          <!-- The real CLBlast on Intel's CPU runtime. -->
          <execution>
            <id>intel</id>
            <phase>${gamboa.more.tests}</phase>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <includes>
                <include>**/RoutinesTest.java</include>
              </includes>
              <reportNameSuffix>intel</reportNameSuffix>
              <environmentVariables>
                <OCL_ICD_VENDORS>${gamboa.toolchain}/intel/etc/OpenCL/vendors</OCL_ICD_VENDORS>
              </environmentVariables>
              <systemPropertyVariables>
                <gamboa.test.needs>opencls</gamboa.test.needs>
                <gamboa.test.platform>Intel(R) OpenCL</gamboa.test.platform>
                <gamboa.runtimes>opencl</gamboa.runtimes>
              </systemPropertyVariables>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
