rule_files: [alerts.yml]
evaluation_interval: 1m

tests:
  - name: a healthy cluster raises nothing, also while it repairs and changes leader
    interval: 1m
    input_series:
      - {series: 'up{job="quern", instance="a"}', values: 1x120}
      - {series: 'up{job="quern", instance="b"}', values: 1x120}
      - {series: 'quern_leader{job="quern", instance="a"}', values: 1x59 0x60}
      - {series: 'quern_leader{job="quern", instance="b"}', values: 0x60 1x59}
      - {series: 'quern_chunks_missing{job="quern", instance="a"}', values: 0x120}
      - {series: 'quern_chunks_under_replicated{job="quern", instance="a"}', values: 900-5x120}
      - {series: 'quern_clones_total{job="quern", instance="a", node="n1"}', values: 0+5x120}
      - {series: 'quern_node_up{job="quern", instance="a", node="n1", address="h:1"}', values: 1x50 0 0 1x67}
      - {series: 'quern_dir_online{job="quern", instance="a", node="n1", dir="/d"}', values: 1x120}
      - {series: 'quern_dir_free_bytes{job="quern", instance="a", node="n1", dir="/d"}', values: 1000000-1x120}
      - {series: 'quern_corrupt_replicas_total{job="quern", instance="a", node="n1"}', values: 3x120}
      - {series: 'quern_attempt_failures_total{job="quern", instance="a", blame="code"}', values: 0+9x120}
      - {series: 'jvm_gc_live_data_size_bytes{job="quern", instance="a"}', values: 10x120}
      - {series: 'jvm_gc_max_data_size_bytes{job="quern", instance="a"}', values: 100x120}
      - {series: 'quern_warnings{job="quern", instance="a"}', values: 0x120}
    promql_expr_test:
      - expr: count_over_time(ALERTS{alertstate="firing"}[2h])
        eval_time: 2h
        exp_samples: []

  - name: each trouble raises its alert
    interval: 1m
    input_series:
      - {series: 'up{job="quern", instance="a"}', values: 0x120}
      - {series: 'quern_chunks_missing{job="quern", instance="a"}', values: 2x120}
      - {series: 'quern_chunks_under_replicated{job="quern", instance="a"}', values: 900x120}
      - {series: 'quern_clones_total{job="quern", instance="a", node="n1"}', values: 7x120}
      - {series: 'quern_node_up{job="quern", instance="a", node="n1", address="h:1"}', values: 0x120}
      - {series: 'quern_dir_online{job="quern", instance="a", node="n1", dir="/d"}', values: 0x120}
      - {series: 'quern_dir_free_bytes{job="quern", instance="a", node="n1", dir="/d"}', values: 1000-1x120}
      - {series: 'quern_corrupt_replicas_total{job="quern", instance="a", node="n1"}', values: 0x100 1x19}
      - {series: 'quern_attempt_failures_total{job="quern", instance="a", blame="node"}', values: 0+2x120}
      - {series: 'jvm_gc_live_data_size_bytes{job="quern", instance="a"}', values: 90x120}
      - {series: 'jvm_gc_max_data_size_bytes{job="quern", instance="a"}', values: 100x120}
      - {series: 'quern_warnings{job="quern", instance="a"}', values: 1x120}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 2h
        exp_samples:
          - {labels: '{alertname="QuernHasNoLeader"}', value: 1}
          - {labels: '{alertname="QuernMasterDown"}', value: 1}
          - {labels: '{alertname="QuernChunksMissing"}', value: 1}
          - {labels: '{alertname="QuernRepairStuck"}', value: 1}
          - {labels: '{alertname="QuernNodeDown"}', value: 1}
          - {labels: '{alertname="QuernDiskOffline"}', value: 1}
          - {labels: '{alertname="QuernStoreFillingUp"}', value: 1}
          - {labels: '{alertname="QuernReplicasDamaged"}', value: 1}
          - {labels: '{alertname="QuernNodesFailTasks"}', value: 1}
          - {labels: '{alertname="QuernMasterShortOfMemory"}', value: 1}
          - {labels: '{alertname="QuernHasWarnings"}', value: 1}
