<?xml version="1.0" encoding="utf-8"?>
<rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/" xmlns:atom="http://www.w3.org/2005/Atom"
     xmlns:media="http://search.yahoo.com/mrss/" xmlns:job="https://example.org/ns">
  <channel>
    <title>Example jobs</title>
    <link>https://example.org/</link>
    <item>
      <media:title>A logo</media:title>
      <title>R&amp;amp;D Chemist</title>
      <link>/jobs/1</link>
      <guid isPermaLink="false">job-1</guid>
      <pubDate>Fri, 17 May 2024 09:30:00 PDT</pubDate>
      <category>Science, Applied</category>
      <description>Coatings…</description>
      <content:encoded>&lt;p&gt;Coatings and résins.&lt;/p&gt;</content:encoded>
      <job:company>Hart &amp; Vale</job:company>
      <job:location>Leeds</job:location>
      <job:job_type>Full-time</job:job_type>
      <job:salary>£30k–35k a year</job:salary>
    </item>
    <item>
      <title>Porter</title>
      <guid>https://example.org/jobs/2</guid>
      <pubDate>18 May 2024 08:00 +0100</pubDate>
    </item>
    <atom:link rel="next" href="feed?page=2"/>
  </channel>
</rss>
