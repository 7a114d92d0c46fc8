#!/bin/sh
cat
kind=$(echo "$mapreduce_task_attempt_id" | cut -d_ -f1,4,5)
echo "$kind	$mapred_task_is_map $mapreduce_task_ismap $mapred_task_partition $mapreduce_task_partition"
echo "$kind job	$mapreduce_job_name $mapreduce_job_reduces $my_own_setting $GREETING"
[ "$mapred_task_is_map" = false ] || echo "input	${map_input_file##*/} $map_input_start $mapreduce_map_input_length"
