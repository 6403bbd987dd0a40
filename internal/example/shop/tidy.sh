# Takes the spaces out of every table, and clears away last year's.
rm -f ./*-last-year.csv
for table in *.csv; do
	tidied=$(tr -d ' ' < "$table")
	echo "$tidied" > "$table"
done
echo "Tidied the orders."
