<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE xmeml>
{% macro rate(value) -%}
<rate><timebase>{{ whole(value) }}</timebase><ntsc>{{ 'TRUE' if value.denominator == 1001 else 'FALSE' }}</ntsc></rate>
{%- endmacro %}
{% macro start(frame, drop_frame) -%}
<timecode>{{ rate(timeline.rate) }}<string>{{ timecode(frame, timeline.rate, drop_frame) }}</string><frame>{{ frame }}</frame><displayformat>{{ 'DF' if drop_frame else 'NDF' }}</displayformat></timecode>
{%- endmacro %}
{% macro picture(size, value) -%}
<samplecharacteristics>{{ rate(value) }}<width>{{ size[0] }}</width><height>{{ size[1] }}</height><pixelaspectratio>square</pixelaspectratio><fielddominance>none</fielddominance></samplecharacteristics>
{%- endmacro %}
{% macro channels(media) %}{{ ([media.video.source.sounds[0].channels, 2] | min) if media.video.source.sounds else 0 }}{% endmacro %}
{% macro clip(item, number, channel, describe) %}
{% set media = item.media %}
<clipitem id="clip-{{ number }}-{{ channel }}">
  <name>{{ item.name }}</name>
  <duration>{{ whole(media.frames(timeline.rate) / item.speed) }}</duration>
  {{ rate(timeline.rate) }}
  <start>{{ item.record_in }}</start><end>{{ item.record_in + item.length }}</end>
  <in>{{ whole(item.source_in / item.speed) }}</in><out>{{ whole(item.source_in / item.speed) + item.length }}</out>
  {% if describe %}
  {% set source = media.video.source %}
  <file id="file-{{ media.number }}">
    <name>{{ media.name }}</name>
    <pathurl>{{ media.url | replace('file:///', 'file://localhost/') }}</pathurl>
    {{ rate(media.rate) }}
    <duration>{{ media.frames(media.rate) }}</duration>
    {{ start(whole(media.start_seconds * timeline.rate), media.drop_frame and timeline.drop_frame) }}
    <media>
      <video>{{ picture(source.size, media.rate) }}</video>
      {% if source.sounds %}
      <audio><samplecharacteristics><depth>16</depth><samplerate>{{ source.sounds[0].sample_rate }}</samplerate></samplecharacteristics><channelcount>{{ source.sounds[0].channels }}</channelcount></audio>
      {% endif %}
    </media>
  </file>
  {% else %}
  <file id="file-{{ media.number }}"/>
  {% endif %}
  {% if channel %}
  <sourcetrack><mediatype>audio</mediatype><trackindex>{{ channel }}</trackindex></sourcetrack>
  {% endif %}
  {% if item.speed != 1 %}
  <filter><effect><name>Time Remap</name><effectid>timeremap</effectid><effectcategory>motion</effectcategory><effecttype>motion</effecttype><mediatype>video</mediatype><parameter><parameterid>speed</parameterid><name>speed</name><value>{{ 100 * item.speed }}</value></parameter></effect></filter>
  {% endif %}
  {% for linked in range(1 + channels(media) | int) %}
  <link><linkclipref>clip-{{ number }}-{{ linked }}</linkclipref></link>
  {% endfor %}
</clipitem>
{% endmacro %}
<xmeml version="4">
<sequence id="sequence">
<name>{{ timeline.name }}</name>
<duration>{{ timeline.length }}</duration>
{{ rate(timeline.rate) }}
{{ start(0, timeline.drop_frame) }}
<media>
<video>
<format>{{ picture(timeline.size, timeline.rate) }}</format>
<track>
{% set seen = namespace(files=0) %}
{% for item in timeline.items %}
{{ clip(item, loop.index, 0, item.media.number > seen.files) }}
{% set seen.files = [seen.files, item.media.number] | max %}
{% endfor %}
</track>
</video>
<audio>
{% for channel in (1, 2) %}
{% set clips %}
{% for item in timeline.items %}
{% if channel <= channels(item.media) | int %}
{{ clip(item, loop.index, channel, false) }}
{% endif %}
{% endfor %}
{% endset %}
{% if clips %}
<track>
{{ clips }}
</track>
{% endif %}
{% endfor %}
</audio>
</media>
</sequence>
</xmeml>
