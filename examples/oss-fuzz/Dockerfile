FROM gcr.io/oss-fuzz-base/base-builder-rust
# For ClusterFuzzLite: COPY . $SRC/urldiff
RUN git clone --depth 1 https://github.com/OWNER/urldiff $SRC/urldiff
WORKDIR $SRC/urldiff
RUN cp examples/oss-fuzz/build.sh $SRC/
