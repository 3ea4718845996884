# Installs DuckDB and OpenSearch from conda-forge into build/export-tools (needs micromamba).
export-tools:
    test -x build/export-tools/bin/opensearch || micromamba create -y -q -p "$PWD/build/export-tools" -c conda-forge duckdb-cli opensearch

# Runs the shell examples of docs/export.md and docs/telemetry.md (needs jq and zstd).
export-jq: (_export-check "jq")

# Loads the Parquet and CSV into DuckDB, and runs the SQL of docs/export.md (needs export-tools, or duckdb).
export-duckdb: (_export-check "duckdb")

# Loads the bulk file into an OpenSearch on loopback, and runs the searches of docs/export.md (needs export-tools and curl).
export-opensearch: (_export-check "opensearch")

_export-check engine: _export-binary
    PATH="$PWD/build/export-tools/bin:$PATH" tools/export-check {{ engine }} build/snesbench

_export-binary:
    go build -o build/snesbench ./cmd/snesbench

# Requires each format's memory to stay level as the matches get longer and more (Linux).
export-memory:
    SNESBENCH_LONG=1 go test ./internal/cli -count 1 -run ExportMemory -timeout 30m -v

# Opens the report of a run and of a sweep in headless Chromium, and leaves screenshots in build/report (needs chromium).
report-browser: _export-binary
    tools/report-check build/snesbench build/report
