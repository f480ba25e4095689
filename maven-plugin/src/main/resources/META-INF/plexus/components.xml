<?xml version="1.0" encoding="UTF-8"?>
<component-set>
  <components>
    <component>
      <role>org.apache.maven.AbstractMavenLifecycleParticipant</role>
      <role-hint>firsthand</role-hint>
      <implementation>dev.firsthand.maven.Adoption</implementation>
    </component>
  </components>
</component-set>
