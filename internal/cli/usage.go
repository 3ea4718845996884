package cli

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/snesbench/snesbench/internal/spec"
)

// onlyFlags is cobra.NoArgs for a command that plays a game, where a stray
// argument is a file and not an unknown subcommand.
func onlyFlags(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	return fmt.Errorf("%s takes only flags, not %q: give a file after its flag, as in --rom FILE, and quote a value that has spaces", cmd.Name(), args[0])
}

// refuseEmptyFlags keeps a script's unset variable, as in --trace "$FILE", from
// passing for the default.
func refuseEmptyFlags(cmd *cobra.Command, _ []string) (err error) {
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		empty := flag.Value.Type() == "string" && flag.Value.String() == ""
		switch value := flag.Value.(type) {
		case settingValue:
			empty = slices.Contains(value.GetSlice(), "")
		case pflag.SliceValue:
			empty = len(value.GetSlice()) == 0
		}
		if empty {
			err = fmt.Errorf("--%s is empty: give it a value, or leave it out", flag.Name)
		}
	})
	return err
}

var exclusiveFlags = regexp.MustCompile(`none of the others can be; \[(.*)\] were all set$`)

// plainUsage rewords cobra's complaint about flags that exclude each other.
func plainUsage(err error) error {
	match := exclusiveFlags.FindStringSubmatch(err.Error())
	if match == nil {
		return err
	}
	return fmt.Errorf("--%s cannot be given together", strings.ReplaceAll(match[1], " ", " and --"))
}

// readPaddingAsDecimal stops pflag from reading --seed 010 as octal.
func readPaddingAsDecimal(cmd *cobra.Command) {
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if slices.Contains([]string{"int", "int64", "uint64"}, flag.Value.Type()) {
			flag.Value = decimalValue{flag.Value}
		}
	})
	for _, child := range cmd.Commands() {
		readPaddingAsDecimal(child)
	}
}

type decimalValue struct{ pflag.Value }

func (v decimalValue) Set(text string) error {
	err := v.Value.Set(spec.Unpadded(text))
	if err != nil {
		return errors.New("it is not a whole number in range")
	}
	return nil
}
