<configuration>
  <!-- Loopback, and several daemons on one host -->
  <property><name>dfs.namenode.http-address</name><value>127.0.0.1:19870</value></property>
  <property><name>dfs.datanode.hostname</name><value>localhost</value></property>
  <property><name>dfs.datanode.address</name><value>127.0.0.1:1910${peers.node}</value></property>
  <property><name>dfs.datanode.ipc.address</name><value>127.0.0.1:1911${peers.node}</value></property>
  <property><name>dfs.datanode.http.address</name><value>127.0.0.1:1912${peers.node}</value></property>
  <!-- The benchmark's terms -->
  <property><name>dfs.blocksize</name><value>64m</value></property>
  <property><name>dfs.replication</name><value>3</value></property>
  <property><name>dfs.datanode.synconclose</name><value>${peers.sync}</value></property>
  <!-- Tuning -->
  <property><name>dfs.client-write-packet-size</name><value>524288</value></property>
  <property><name>dfs.client.block.write.locateFollowingBlock.initial.delay.ms</name><value>5</value></property>
  <property><name>dfs.client.block.write.locateFollowingBlock.retries</name><value>12</value></property>
</configuration>
