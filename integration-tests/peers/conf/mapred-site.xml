<configuration>
  <!-- Needed -->
  <property><name>mapreduce.framework.name</name><value>yarn</value></property>
  <property><name>mapreduce.application.classpath</name><value>${peers.classpath}</value></property>
  <!-- Loopback, and several daemons on one host -->
  <property><name>mapreduce.shuffle.port</name><value>1922${peers.node}</value></property>
  <property><name>mapreduce.jobhistory.address</name><value>127.0.0.1:19300</value></property>
  <!-- The benchmark's terms -->
  <property><name>mapreduce.job.reduces</name><value>4</value></property>
  <!-- Tuning -->
  <property><name>yarn.app.mapreduce.am.resource.mb</name><value>1024</value></property>
  <property><name>yarn.app.mapreduce.am.command-opts</name><value>-Xmx768m -XX:+UseSerialGC -XX:TieredStopAtLevel=1</value></property>
  <property><name>yarn.app.mapreduce.am.scheduler.heartbeat.interval-ms</name><value>100</value></property>
  <property><name>mapreduce.client.completion.pollinterval</name><value>100</value></property>
  <property><name>mapreduce.client.progressmonitor.pollinterval</name><value>100</value></property>
  <property><name>mapreduce.client.submit.file.replication</name><value>3</value></property>
  <property><name>mapreduce.map.memory.mb</name><value>3072</value></property>
  <property><name>mapreduce.reduce.memory.mb</name><value>3072</value></property>
  <property><name>mapreduce.map.java.opts</name><value>-Xms2560m -Xmx2560m -Xmn768m -XX:+UseSerialGC -XX:+UseTransparentHugePages</value></property>
  <property><name>mapreduce.reduce.java.opts</name><value>-Xms2560m -Xmx2560m -Xmn768m -XX:+UseSerialGC -XX:+UseTransparentHugePages</value></property>
  <property><name>mapreduce.task.io.sort.mb</name><value>512</value></property>
  <property><name>mapreduce.task.io.sort.factor</name><value>100</value></property>
  <property><name>mapreduce.map.sort.spill.percent</name><value>0.95</value></property>
  <property><name>mapreduce.reduce.input.buffer.percent</name><value>0.6</value></property>
  <property><name>mapreduce.job.reduce.slowstart.completedmaps</name><value>1.0</value></property>
  <property><name>mapreduce.map.speculative</name><value>false</value></property>
  <property><name>mapreduce.reduce.speculative</name><value>false</value></property>
</configuration>
