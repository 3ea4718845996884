# Fuzz each parser of profiles, netem options, traces and inputs for this long.
fuzz-readers time="10s":
    for target in FuzzParseProfile FuzzParseNetem FuzzParseTrace; do go test ./pkg/impair -run '^$' -fuzz "^$target\$" -fuzztime {{time}} -fuzzminimizetime 50x || exit; done
    for target in FuzzParse FuzzMembers; do go test ./internal/input -run '^$' -fuzz "^$target\$" -fuzztime {{time}} -fuzzminimizetime 50x || exit; done
