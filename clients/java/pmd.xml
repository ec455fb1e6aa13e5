<?xml version="1.0" encoding="UTF-8"?>
<ruleset name="idgen" xmlns="http://pmd.sourceforge.net/ruleset/2.0.0">
  <description>For all Java in the project. scripts/lint runs it.</description>
  <rule ref="rulesets/java/quickstart.xml">
    <!-- Drawing takes no lock, and tells batches apart by their identity. -->
    <exclude name="AvoidUsingVolatile"/>
    <exclude name="CompareObjectsWithEquals"/>
    <!-- It takes an assignment that is a lambda's body for an operand. -->
    <exclude name="AssignmentInOperand"/>
  </rule>
</ruleset>
