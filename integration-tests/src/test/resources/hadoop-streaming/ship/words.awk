{ for (i = 1; i <= NF; i++) print $i "\t" 1 }
END { print "reporter:counter:Words,lines," NR > "/dev/stderr" }
