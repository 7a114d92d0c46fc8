# Scrapes a Quern cluster. See docs/monitoring.md.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - alerts.yml

scrape_configs:
  - job_name: quern
    # Every master's HTTP port. The leader answers for the nodes too.
    static_configs:
      - targets: ["127.0.0.1:7480"]
    authorization:
      credentials_file: quern.token
    # Off loopback the masters speak HTTPS, and 'quern certificate > quern-ca.pem' gives their authority:
    # scheme: https
    # tls_config:
    #   ca_file: quern-ca.pem
