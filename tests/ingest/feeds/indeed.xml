<?xml version="1.0" encoding="utf-8"?>
<source>
  <publisher>Example ATS</publisher>
  <job>
    <title><![CDATA[Café Manager]]></title>
    <date><![CDATA[Fri, 17 May 2024 09:30:00 EST]]></date>
    <referencenumber><![CDATA[007]]></referencenumber>
    <url><![CDATA[https://example.org/jobs?id=7&source=Indeed]]></url>
    <company><![CDATA[Hart & Vale]]></company>
    <city><![CDATA[Phoenix]]></city>
    <state><![CDATA[AZ]]></state>
    <country><![CDATA[US]]></country>
    <email><![CDATA[account@example.org]]></email>
    <description><![CDATA[<p>Run the café.</p><ul><li>Payroll</li></ul>]]></description>
    <salary><![CDATA[$4,200 - $5,100 per month]]></salary>
    <jobtype><![CDATA[fulltime, parttime]]></jobtype>
    <category><![CDATA[Food, Retail]]></category>
    <expirationdate><![CDATA[Mon, 08 Nov 2094]]></expirationdate>
    <remotetype><![CDATA[Hybrid remote]]></remotetype>
  </job>
  <job>
    <title>Porter &#8211; Nights</title>
    <referencenumber>p2</referencenumber>
    <date>2024-05-18T08:00:00Z</date>
    <salary>Competitive</salary>
  </job>
</source>
