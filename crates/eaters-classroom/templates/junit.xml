<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="eaters" tests="{{ tests }}" failures="{{ failures }}" errors="{{ errors }}">
  {% for suite in suites %}
  <testsuite name="{{ suite.title }}" tests="{{ suite.tests }}" failures="{{ suite.failures }}" errors="{{ suite.errors }}" skipped="0">
    {% for case in suite.cases %}
    <testcase name="{{ case.name }}" file="{{ case.file }}" line="{{ case.line }}" classname="{{ suite.title }}">
      {% if case.status == "failed" %}
      <failure type="expectation" message="{{ case.headline }}">{{ case.details }}</failure>
      {% elif case.status == "error" %}
      <error type="{{ case.error }}" message="{{ case.headline }}">{{ case.details }}</error>
      {% elif case.diagnosis %}
      <system-err>{{ case.diagnosis }}</system-err>
      {% endif %}
      {% if case.game and case.game.printed %}
      <system-out>{{ case.game.printed }}</system-out>
      {% endif %}
    </testcase>
    {% endfor %}
    {% if suite.remarks %}
    <system-err>{{ suite.remarks }}</system-err>
    {% endif %}
  </testsuite>
  {% endfor %}
</testsuites>
