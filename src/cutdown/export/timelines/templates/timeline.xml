<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE xmeml>
{% macro truth(value) %}{{ 'TRUE' if value else 'FALSE' }}{% endmacro %}
{% macro rate(value) -%}
<rate><timebase>{{ whole(value) }}</timebase><ntsc>{{ truth(value.denominator != 1) }}</ntsc></rate>
{%- endmacro %}
{% macro timecode(frame, counting) -%}
<timecode>{{ rate(counting.rate) }}<string>{{ counting.text(frame) }}</string><frame>{{ frame }}</frame><displayformat>{{ counting.mode }}</displayformat></timecode>
{%- endmacro %}
{% macro characteristics(picture, value) -%}
<samplecharacteristics>{{ rate(value) }}<width>{{ picture.size[0] }}</width><height>{{ picture.size[1] }}</height><anamorphic>{{ truth(picture.anamorphic) }}</anamorphic><pixelaspectratio>{{ picture.pixel_aspect }}</pixelaspectratio><fielddominance>{{ picture.field_dominance }}</fielddominance></samplecharacteristics>
{%- endmacro %}
{% macro file(media) %}
{% set counting = counting_of(media) %}
<file id="file-{{ media.number }}">
    <name>{{ media.name }}</name>
    <pathurl>{{ media.url | replace('file:///', 'file://localhost/') }}</pathurl>
    {{ rate(counting.rate) }}
    <duration>{{ media.frames(counting.rate) }}</duration>
    {{ timecode(media.start_frame(counting.rate), counting) }}
    <media>
      {% if media.source.has_picture %}
      <video>{{ characteristics(picture_of(media), counting.rate) }}</video>
      {% endif %}
      {% for sound in media.source.sounds %}
      {% set before = media.source.sounds[:loop.index0] | sum(attribute='channels') %}
      <audio>
        <samplecharacteristics><depth>16</depth><samplerate>{{ sound.sample_rate }}</samplerate></samplecharacteristics>
        <channelcount>{{ sound.channels }}</channelcount>
        {% for channel in range(sound.channels) %}
        <audiochannel><sourcechannel>{{ before + channel + 1 }}</sourcechannel></audiochannel>
        {% endfor %}
      </audio>
      {% endfor %}
    </media>
  </file>
{%- endmacro %}
{% macro keyframe(first, seconds, value) -%}
<keyframe><when>{{ first + whole(seconds * timeline.rate) }}</when><value>{{ value }}</value></keyframe>
{%- endmacro %}
{# Premiere takes a centre as a share of the picture's own size, and not of the frame's. #}
{% macro centre(framing, size) -%}
<horiz>{{ '%.5f' % (framing.right / size[0]) }}</horiz><vert>{{ '%.5f' % (framing.down / size[1]) }}</vert>
{%- endmacro %}
{% macro motion(item, first) %}
{% set size, moves = item.media.source.size, item.framings | length > 1 %}
<filter><effect><name>Basic Motion</name><effectid>basic</effectid><effectcategory>motion</effectcategory><effecttype>motion</effecttype><mediatype>video</mediatype>
    <parameter><parameterid>scale</parameterid><name>Scale</name><value>{{ '%.3f' % (100 * item.framings[0].scale) }}</value>
      {%- for framing in item.framings if moves %}{{ keyframe(first, framing.seconds, '%.3f' % (100 * framing.scale)) }}{% endfor %}</parameter>
    <parameter><parameterid>center</parameterid><name>Center</name><value>{{ centre(item.framings[0], size) }}</value>
      {%- for framing in item.framings if moves %}{{ keyframe(first, framing.seconds, centre(framing, size)) }}{% endfor %}</parameter>
  </effect></filter>
{%- endmacro %}
{% macro levels(item, first) %}
<filter><effect><name>Audio Levels</name><effectid>audiolevels</effectid><effectcategory>audiolevels</effectcategory><effecttype>audiolevels</effecttype><mediatype>audio</mediatype>
    <parameter><parameterid>level</parameterid><name>Level</name><value>{{ '%.5f' % item.levels[0].gain }}</value>
      {%- for level in item.levels if item.levels | length > 1 %}{{ keyframe(first, level.seconds, '%.5f' % level.gain) }}{% endfor %}</parameter>
  </effect></filter>
{%- endmacro %}
{% macro clip(clip_item) %}
{% set item, lane = clip_item.item, clip_item.lane %}
{% set media = item.media %}
{# The points of a retimed clip are on its retimed clock. #}
{% set first = whole(item.source_in(timeline.rate) / item.speed) %}
<clipitem id="{{ clip_item.id }}"{% if lane %} premiereChannelType="{{ 'stereo' if lane.is_stereo else 'mono' }}"{% endif %}>
  <name>{{ item.name }}</name>
  <duration>{{ whole(media.frames(timeline.rate) / item.speed) }}</duration>
  {{ rate(timeline.rate) }}
  <start>{{ item.record_in }}</start><end>{{ item.record_in + item.length }}</end>
  <in>{{ first }}</in><out>{{ first + item.length }}</out>
  {% if media.source.is_photo %}
  <stillframe>TRUE</stillframe>
  {% endif %}
  {% if first_mentions[media] is sameas clip_item %}
  {{ file(media) }}
  {% else %}
  <file id="file-{{ media.number }}"/>
  {% endif %}
  {% if lane %}
  <sourcetrack><mediatype>audio</mediatype><trackindex>{{ clip_item.source_channel }}</trackindex></sourcetrack>
  {% endif %}
  {% if item.speed != 1 %}
  <filter><effect><name>Time Remap</name><effectid>timeremap</effectid><effectcategory>motion</effectcategory><effecttype>motion</effecttype><mediatype>video</mediatype><parameter><parameterid>speed</parameterid><name>speed</name><value>{{ 100 * item.speed }}</value></parameter></effect></filter>
  {% endif %}
  {% if item.framings and not lane %}
  {{ motion(item, first) }}
  {% endif %}
  {% if item.levels and lane %}
  {{ levels(item, first) }}
  {% endif %}
  {% for other in linked[item] %}
  <link><linkclipref>{{ other.id }}</linkclipref><mediatype>{{ other.media_type }}</mediatype><trackindex>{{ other.track_index }}</trackindex><clipindex>{{ other.clip_index }}</clipindex>
    {%- if other.lane and other.lane.is_stereo %}<groupindex>{{ other.lane.sound_number + 1 }}</groupindex>{% endif %}</link>
  {% endfor %}
</clipitem>
{%- endmacro %}
<xmeml version="4">
<sequence id="sequence" explodedTracks="true">
<name>{{ timeline.name }}</name>
<duration>{{ timeline.length }}</duration>
{{ rate(timeline.rate) }}
{{ timecode(0, timeline.counting) }}
<media>
<video>
<format>{{ characteristics(sequence_picture, timeline.rate) }}</format>
<track>
{% for clip_item in tracks[none] %}
{{ clip(clip_item) }}
{% endfor %}
</track>
{% if timeline.title %}
<track>
<generatoritem id="title">
  <name>Title</name>
  <duration>{{ timeline.title_length }}</duration>
  {{ rate(timeline.rate) }}
  <start>0</start><end>{{ timeline.title_length }}</end>
  <in>0</in><out>{{ timeline.title_length }}</out>
  <effect><name>Text</name><effectid>Text</effectid><effectcategory>Text</effectcategory><effecttype>generator</effecttype><mediatype>video</mediatype>
    <parameter><parameterid>str</parameterid><name>Text</name><value>{{ timeline.title }}</value></parameter>
  </effect>
</generatoritem>
</track>
{% endif %}
</video>
<audio>
<numOutputChannels>2</numOutputChannels>
{% for lane in lanes %}
{% if lane.is_stereo %}
<track currentExplodedTrackIndex="{{ lane.channel }}" totalExplodedTrackCount="2" premiereTrackType="Stereo">
{% else %}
<track currentExplodedTrackIndex="0" totalExplodedTrackCount="1" premiereTrackType="Mono">
{% endif %}
{% for clip_item in tracks[lane] %}
{{ clip(clip_item) }}
{% endfor %}
{% if lane.is_stereo %}
<outputchannelindex>{{ lane.channel + 1 }}</outputchannelindex>
{% endif %}
</track>
{% endfor %}
</audio>
</media>
{% for marker in timeline.markers %}
<marker><name>{{ marker.title }}</name><comment></comment><in>{{ marker.frame }}</in><out>-1</out></marker>
{% endfor %}
</sequence>
</xmeml>
