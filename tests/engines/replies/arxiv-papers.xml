<?xml version='1.0' encoding='UTF-8'?>
<feed xmlns:opensearch="http://a9.com/-/spec/opensearch/1.1/" xmlns:arxiv="http://arxiv.org/schemas/atom" xmlns="http://www.w3.org/2005/Atom">
  <title>arXiv Query: search_query=all:tide AND all:tables</title>
  <opensearch:totalResults>1</opensearch:totalResults>
  <entry>
    <id>http://preprints.example/abs/2603.00001v2</id>
    <title>Tide tables from
      short records</title>
    <updated>2026-05-01T08:00:00Z</updated>
    <link href="https://preprints.example/abs/2603.00001v2" rel="alternate" type="text/html"/>
    <link href="https://preprints.example/pdf/2603.00001v2" rel="related" type="application/pdf" title="pdf"/>
    <summary>  We fit $n &lt; 9$ harmonics to one month
of readings.</summary>
    <published>2026-03-04T17:59:46Z</published>
    <arxiv:doi>10.5555/tides.1</arxiv:doi>
    <author><name>First Author</name></author>
    <author><name>Second Author</name></author>
  </entry>
</feed>
