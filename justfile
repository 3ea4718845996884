# Lists the recipes.
default:
    @just --list

import 'just/cores.just'
import 'just/cartridges.just'
import 'just/datasets.just'
import 'just/export.just'
import 'just/game.just'
import 'just/lab.just'
import 'just/links.just'
import 'just/machine.just'
import 'just/netcode.just'
import 'just/picture.just'
import 'just/replay.just'
import 'just/sound.just'
import 'just/udp.just'
import 'just/verify.just'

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
