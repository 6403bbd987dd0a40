# Fails unless each row of each table has as many columns as its heading.
awk -F, 'FNR == 1 { columns = NF }
	NF != columns { print FILENAME ", line " FNR ": " NF " columns"; bad = 1 }
	END { if (bad) exit 1; print "Every table is well formed." }' ./*.csv
