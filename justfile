# Lists the recipes.
default:
    @just --list

import 'just/machine.just'

# Builds ./snesbench.
build:
    go build ./cmd/snesbench

# Runs the ordinary tests.
test:
    go test ./...

# Runs golangci-lint on all code, and go vet.
lint:
    golangci-lint run ./...
    go vet ./...
