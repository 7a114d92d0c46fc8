# The rules take no notice of which master reported a series, so a change of leader restarts no alert.
groups:
  - name: quern
    rules:
      - alert: QuernHasNoLeader
        expr: max by (job) (up{job="quern"}) unless on (job) (quern_leader == 1)
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: No master serves the cluster.

      - alert: QuernMasterDown
        expr: up{job="quern"} == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The master at {{ $labels.instance }} cannot be scraped.

      - alert: QuernChunksMissing
        expr: max by (job) (quern_chunks_missing) > 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value }} chunks have no copy on a live node. 'quern fsck' names their files."

      - alert: QuernRepairStuck
        expr: max by (job) (quern_chunks_under_replicated) > 0 unless on (job) (rate(quern_clones_total[10m]) > 0)
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} chunks lack copies, and none is being made. Add a node or free some space."

      - alert: QuernNodeDown
        expr: max by (job, node, address) (quern_node_up) == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The node at {{ $labels.address }} does not answer. Start it, or 'quern forget' it.

      - alert: QuernDiskOffline
        expr: max by (job, node, dir) (quern_dir_online) == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.dir }} on {{ $labels.node }} has failed."

      - alert: QuernStoreFillingUp
        expr: predict_linear(sum by (job) (quern_dir_free_bytes)[6h:5m], 24 * 3600) < 0
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: At this rate the store is full within a day.

      - alert: QuernReplicasDamaged
        expr: sum by (job, node) (increase(quern_corrupt_replicas_total[1h])) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.node }} has found damaged replicas. Check its disks."

      - alert: QuernNodesFailTasks
        expr: sum by (job) (increase(quern_attempt_failures_total{blame="node"}[15m])) > 10
        labels: {severity: warning}
        annotations:
          summary: Tasks fail because of disks or the network. 'quern logs ID --failed' says where.

      - alert: QuernMasterShortOfMemory
        expr: >-
          sum by (job, instance) (jvm_gc_live_data_size_bytes{job="quern", node=""})
          / sum by (job, instance) (jvm_gc_max_data_size_bytes{job="quern", node=""}) > 0.8
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The master at {{ $labels.instance }} has filled most of its heap. Raise -Xmx in QUERN_JAVA_OPTIONS.

      - alert: QuernHasWarnings
        expr: max by (job) (quern_warnings) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "'quern status' shows a warning."
