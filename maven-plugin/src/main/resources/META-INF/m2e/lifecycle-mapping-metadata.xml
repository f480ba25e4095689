<?xml version="1.0" encoding="UTF-8"?>
<!-- Eclipse runs tests without Maven, so there is nothing for it to do with these goals. -->
<lifecycleMappingMetadata>
  <pluginExecutions>
    <pluginExecution>
      <pluginExecutionFilter>
        <goals>
          <goal>record</goal>
          <goal>report</goal>
          <goal>check</goal>
        </goals>
      </pluginExecutionFilter>
      <action>
        <ignore/>
      </action>
    </pluginExecution>
  </pluginExecutions>
</lifecycleMappingMetadata>
