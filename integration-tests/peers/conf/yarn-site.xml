<configuration>
  <!-- Needed -->
  <property><name>yarn.nodemanager.aux-services</name><value>mapreduce_shuffle</value></property>
  <property><name>yarn.application.classpath</name><value>${peers.classpath}</value></property>
  <property><name>yarn.nodemanager.log-dirs</name><value>${peers.dir}/node${peers.node}/userlogs</value></property>
  <property><name>yarn.node-attribute.fs-store.root-dir</name><value>file://${peers.dir}/node-attributes</value></property>
  <property><name>yarn.nodemanager.vmem-check-enabled</name><value>false</value></property>
  <!-- Loopback, and several daemons on one host -->
  <property><name>yarn.resourcemanager.hostname</name><value>127.0.0.1</value></property>
  <property><name>yarn.nodemanager.hostname</name><value>127.0.0.1</value></property>
  <property><name>yarn.nodemanager.localizer.address</name><value>127.0.0.1:1920${peers.node}</value></property>
  <property><name>yarn.nodemanager.webapp.address</name><value>127.0.0.1:1921${peers.node}</value></property>
  <!-- Tuning: each NodeManager fits one task and one ApplicationMaster -->
  <property><name>yarn.nodemanager.resource.memory-mb</name><value>4096</value></property>
  <property><name>yarn.nodemanager.pmem-check-enabled</name><value>false</value></property>
  <property><name>yarn.nodemanager.container-monitor.enabled</name><value>false</value></property>
  <property><name>yarn.resourcemanager.nodemanagers.heartbeat-interval-ms</name><value>100</value></property>
  <property><name>yarn.client.application-client-protocol.poll-interval-ms</name><value>50</value></property>
</configuration>
