{% macro count(items, status) %}{{ items | selectattr("status", "eq", status) | list | length }}{% endmacro -%}
<?xml version="1.0" encoding="UTF-8"?>
{# Some readers take a file without a test for a broken run. #}
<testsuites name="urldiff" tests="{{ totals.findings or 1 }}" failures="{{ totals.new }}" errors="0" skipped="{{ totals.accepted }}">
{% for op, members in items | groupby("op") %}
  <testsuite name="{{ op }}" tests="{{ members | length }}" failures="{{ count(members, "new") }}" errors="0" skipped="{{ count(members, "accepted") }}">
  {% for item in members %}
    <testcase classname="{{ op }}.{{ item.component }}" name="{{ item.id }}">
    {% if item.status == "new" %}
      <failure type="{{ item.severity }}" message="{{ item.effect }}">Input: {{ item.witness }}
{{ item.explanation }}{{ " " ~ item.blame if item.blame else "" }}
Baseline: {{ item.baseline }}
{{ item.reproduce }}</failure>
    {% elif item.status == "accepted" %}
      <skipped message="{{ item.baseline }}"/>
    {% endif %}
    </testcase>
  {% endfor %}
  {% if notes and loop.first %}
    <system-err>{{ notes | join("\n") }}</system-err>
  {% endif %}
  </testsuite>
{% else %}
  <testsuite name="urldiff" tests="1" failures="0" errors="0" skipped="0">
    <testcase classname="urldiff" name="no finding"/>
  </testsuite>
{% endfor %}
</testsuites>
