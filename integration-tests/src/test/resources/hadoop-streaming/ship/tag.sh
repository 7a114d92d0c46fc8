#!/bin/sh
[ "$map_input_file" = "$mapreduce_map_input_file" ] || exit 1
case $map_input_file in *people.csv) side=0 ;; *) side=1 ;; esac
sed "s/,/\t$side\t/"
