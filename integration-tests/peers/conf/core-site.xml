<configuration>
  <!-- Needed -->
  <property><name>fs.defaultFS</name><value>hdfs://127.0.0.1:19000</value></property>
  <property><name>hadoop.tmp.dir</name><value>${peers.dir}/node${peers.node}</value></property>
  <!-- Tuning -->
  <property><name>io.file.buffer.size</name><value>131072</value></property>
</configuration>
