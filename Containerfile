# An image of the bundle. Run scripts/bundle first, and give its directory as the context:
#   podman build --tag quern --file Containerfile dist
FROM docker.io/library/debian:12-slim AS unpacked
COPY quern-*.tar.gz /tmp/
# The start-up cache is good only while the jars keep their times, which tar and COPY see to.
RUN mkdir /opt/quern && tar -xf /tmp/quern-*.tar.gz -C /opt/quern --strip-components 1

FROM docker.io/library/debian:12-slim
COPY --from=unpacked /opt/quern /opt/quern
RUN useradd --uid 7420 --user-group --home-dir /data quern && install -d -o quern -g quern /data
ENV PATH=/opt/quern/bin:$PATH
USER 7420
WORKDIR /data
VOLUME /data
# A master, a node, and a master's HTTP port.
EXPOSE 7420 7421 7480
ENTRYPOINT ["quern"]
CMD ["help"]
