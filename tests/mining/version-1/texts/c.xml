<mediawiki>
<page><ns>0</ns><revision><text>[[Tom]] left. He took the boat.</text></revision></page>
</mediawiki>
