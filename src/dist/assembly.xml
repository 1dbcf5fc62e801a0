<?xml version="1.0" encoding="UTF-8"?>
<!-- The release archive. It runs where it is unpacked, on any Java 17 or later, and install.sh installs it. -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/ASSEMBLY/2.2.0 https://maven.apache.org/xsd/assembly-2.2.0.xsd">
  <id>release</id>
  <formats>
    <format>tar.gz</format>
  </formats>

  <!-- Copies of the launcher and not links, because krew unpacks no links. -->
  <files>
    <file>
      <source>src/dist/launcher.sh</source>
      <outputDirectory>bin</outputDirectory>
      <destName>settle</destName>
      <fileMode>0755</fileMode>
    </file>
    <file>
      <source>src/dist/launcher.sh</source>
      <outputDirectory>bin</outputDirectory>
      <destName>kubectl-settle</destName>
      <fileMode>0755</fileMode>
    </file>
    <file>
      <source>src/dist/launcher.sh</source>
      <outputDirectory>bin</outputDirectory>
      <destName>kubectl_complete-settle</destName>
      <fileMode>0755</fileMode>
    </file>
    <file>
      <source>src/dist/jvm.options</source>
      <outputDirectory>lib/settle</outputDirectory>
      <fileMode>0644</fileMode>
    </file>
    <file>
      <source>src/dist/Modernise.java25</source>
      <outputDirectory>lib/settle</outputDirectory>
      <fileMode>0644</fileMode>
    </file>
    <file>
      <source>${project.build.directory}/settle.jar</source>
      <outputDirectory>lib/settle</outputDirectory>
      <fileMode>0644</fileMode>
    </file>
  </files>

  <fileSets>
    <fileSet>
      <includes>
        <include>install.sh</include>
        <include>README.md</include>
        <include>CHANGELOG.md</include>
        <include>LICENSE</include>
        <include>completions/**</include>
        <include>docs/**</include>
        <include>examples/**</include>
      </includes>
    </fileSet>
  </fileSets>

  <dependencySets>
    <dependencySet>
      <outputDirectory>lib/settle</outputDirectory>
      <useProjectArtifact>false</useProjectArtifact>
      <fileMode>0644</fileMode>
    </dependencySet>
  </dependencySets>
</assembly>
