# Plays the arena over loopback, amd64 against arm64 (needs qemu-user and jq).
udp-cross frames="1200":
    tools/udp-check cross {{frames}}

# Plays the built-in game over loopback with `combined`, and requires full frame rate, or $MIN_FPS (needs jq and two free cores).
udp-native frames="3600":
    tools/udp-check native {{frames}}

# Plays through junk and real loss between two new network namespaces (needs root, iproute2, nftables and jq).
udp-hostile frames="1200":
    tools/udp-check hostile {{frames}}

# Fuzzes each parser of the handshake, trails, keys and addresses for this long.
fuzz-udp time="5s":
    for target in Greeting Trail Key Address; do go test ./internal/session/udp -run '^$' -fuzz "^Fuzz$target\$" -fuzztime {{time}} -fuzzminimizetime 1s || exit; done
