BEGIN { FS = OFS = "\t" }
{
  print "LongValueSum:sum " $1, $3
  print "longvaluemax:max " $1, $3
  print "LongValueMin:min " $1, $3
  print "DoubleValueSum:quarters:" $1, $3 / 4
  print "StringValueMax:last " $1, $2
  print "StringValueMin:first " $1, $2
  print "UniqValueCount:years " $1, substr($2, 1, 4)
  print "ValueHistogram:cities", $1
  print "ValueHistogram:weighted", $1, 3
}
