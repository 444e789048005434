ARG PG_MAJOR=18

FROM postgres:$PG_MAJOR AS build
COPY . /fundqa
WORKDIR /fundqa
RUN scripts/setup build && make deb

FROM postgres:$PG_MAJOR
RUN --mount=from=build,source=/fundqa/build,target=/build \
    apt-get update && apt-get install -y --no-install-recommends ca-certificates /build/*.deb \
    && rm -rf /var/lib/apt/lists/*
