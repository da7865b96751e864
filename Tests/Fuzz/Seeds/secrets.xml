text/html
<a token="1&amp;"><key>secret</key><string><![CDATA[x]]></string><input name=pw value='y'></a>