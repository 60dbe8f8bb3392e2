<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom" xml:base="https://example.org/jobs/">
  <title>Example jobs</title>
  <link rel="next" href="feed?page=2"/>
  <entry>
    <id>tag:example.org,2024:1</id>
    <title type="html">&lt;b&gt;Café&lt;/b&gt; Manager</title>
    <link rel="enclosure" href="logo.png"/>
    <link href="1"/>
    <published>2024-05-17T09:30:00+01:00</published>
    <updated>2024-06-01T00:00:00Z</updated>
    <category term="food" label="Food"/>
    <category term="Retail"/>
    <content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml"><p>Tea &amp; <b>cake</b></p></div></content>
  </entry>
  <entry>
    <id>tag:example.org,2024:2</id>
    <title>Developer</title>
    <updated>2024-05-18T08:00:00Z</updated>
    <summary type="text">Knows &lt;p&gt; from &lt;br&gt;</summary>
  </entry>
</feed>
