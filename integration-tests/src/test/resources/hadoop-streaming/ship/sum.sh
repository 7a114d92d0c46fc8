#!/bin/sh
exec awk -F '\t' '
  NR > 1 && $1 "" != key { print key "\t" total; total = 0 }
  { key = $1 ""; total += $2 }
  END { if (NR) print key "\t" total }'
